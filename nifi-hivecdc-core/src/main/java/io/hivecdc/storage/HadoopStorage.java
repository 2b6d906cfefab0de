package io.hivecdc.storage;

import static org.apache.hadoop.fs.CommonConfigurationKeys.IPC_CLIENT_FALLBACK_TO_SIMPLE_AUTH_ALLOWED_KEY;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY;

import io.hivecdc.api.Storage;
import io.hivecdc.api.StorageEntry;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.net.StandardSocketFactory;

/** Storage under one directory of a Hadoop file system. */
public final class HadoopStorage implements Storage, Closeable {
    private final FileSystem fileSystem;
    private final Path root;
    private final HadoopUser user;

    public HadoopStorage(String rootDirectory, List<String> configurationFiles) throws IOException {
        this(rootDirectory, configurationFiles, HadoopUser.PROCESS);
    }

    /** Opens a file system of its own, which {@link #close} ends. */
    public HadoopStorage(String rootDirectory, List<String> configurationFiles, HadoopUser user) throws IOException {
        this.user = user;
        Path path = new Path(rootDirectory);
        fileSystem = user.call(() -> FileSystem.newInstance(path.toUri(), configuration(configurationFiles, user)));
        if (fileSystem instanceof LocalFileSystem) {
            // The checksum layer buffers writes and does not pass a sync on to the disk.
            fileSystem.setWriteChecksum(false);
        }
        root = fileSystem.makeQualified(path);
    }

    private HadoopStorage(FileSystem fileSystem, Path root, HadoopUser user) {
        this.fileSystem = fileSystem;
        this.root = root;
        this.user = user;
    }

    private static Configuration configuration(List<String> files, HadoopUser user) {
        Configuration configuration = new Configuration();
        configuration.setClassLoader(HadoopStorage.class.getClassLoader());
        files.forEach(file -> configuration.addResource(new Path(file)));
        if (StandardSocketFactory.class
                .getName()
                .equals(configuration.get(HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY))) {
            configuration.set(HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY, UnsharedSocketFactory.class.getName());
        }
        configuration.setIfUnset("fs.file.impl", QuickLocalFileSystem.class.getName());
        if (!user.hasKerberos()) {
            // Once another service has turned Kerberos on, Hadoop would refuse a cluster without it.
            configuration.setBoolean(IPC_CLIENT_FALLBACK_TO_SIMPLE_AUTH_ALLOWED_KEY, true);
        }
        return configuration;
    }

    /** Throws {@link IllegalArgumentException} for a root that Hive could not be pointed at. */
    public static void requireUsableRoot(String rootDirectory) {
        Path path = new Path(rootDirectory);
        if (!path.isAbsolute()) {
            throw new IllegalArgumentException(
                    "it must be an absolute path, or an address such as hdfs://cluster/data");
        }
        // Hive takes a location for a URI in one statement, for a path in another, and for a pattern when it reads.
        if (!path.toUri().getPath().matches("[\\p{L}\\p{N}/._=+@~-]+")) {
            throw new IllegalArgumentException("Hive can rely only on paths of letters, digits and / . _ - = + @ ~");
        }
    }

    @Override
    public String location(String path) {
        return resolve(path).toString();
    }

    @Override
    public OutputStream create(String path) throws IOException {
        return create(resolve(path));
    }

    private OutputStream create(Path file) throws IOException {
        return HadoopStreams.durable(user.call(() -> fileSystem.create(file, false)));
    }

    @Override
    public boolean createIfAbsent(String path, byte[] content) throws IOException {
        Path file = resolve(path);
        Path draft = new Path(file.getParent(), "." + UUID.randomUUID() + ".tmp");
        try {
            try (OutputStream out = create(draft)) {
                out.write(content);
            }
            return fileSystem instanceof LocalFileSystem local ? link(local, draft, file) : renameIfFree(draft, file);
        } finally {
            user.call(() -> fileSystem.delete(draft, false));
        }
    }

    /** A local rename replaces its destination; a hard link fails on it. */
    private static boolean link(LocalFileSystem local, Path draft, Path file) throws IOException {
        try {
            Files.createLink(
                    local.pathToFile(file).toPath(), local.pathToFile(draft).toPath());
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
        syncParent(local, file);
        return true;
    }

    private static void syncParent(LocalFileSystem local, Path file) throws IOException {
        try (FileChannel directory =
                FileChannel.open(local.pathToFile(file.getParent()).toPath())) {
            directory.force(true);
        }
    }

    private boolean renameIfFree(Path draft, Path file) throws IOException {
        if (user.call(() -> fileSystem.rename(draft, file))) {
            return true;
        }
        if (exists(file)) {
            return false;
        }
        throw new IOException("Could not rename " + draft + " to " + file);
    }

    @Override
    public void createDirectory(String path) throws IOException {
        if (!user.call(() -> fileSystem.mkdirs(resolve(path)))) {
            throw new IOException("Could not create the directory " + location(path));
        }
    }

    @Override
    public InputStream open(String path) throws IOException {
        return HadoopStreams.checked(user.call(() -> fileSystem.open(resolve(path))));
    }

    @Override
    public List<StorageEntry> list(String path) throws IOException {
        try {
            return Arrays.stream(user.call(() -> fileSystem.listStatus(resolve(path))))
                    .map(status -> new StorageEntry(
                            status.getPath().getName(),
                            status.isDirectory(),
                            status.getLen(),
                            Instant.ofEpochMilli(status.getModificationTime())))
                    .toList();
        } catch (FileNotFoundException missing) {
            return List.of();
        }
    }

    @Override
    public void delete(String path) throws IOException {
        Path target = resolve(path);
        if (target.equals(root)) {
            throw new IllegalArgumentException("The root directory cannot be deleted");
        }
        if (!user.call(() -> fileSystem.delete(target, true)) && exists(target)) {
            throw new IOException("Could not delete " + target);
        }
    }

    @Override
    public boolean exists(String path) throws IOException {
        return exists(resolve(path));
    }

    private boolean exists(Path path) throws IOException {
        return user.call(() -> fileSystem.exists(path));
    }

    @Override
    public boolean isClosed(String path) throws IOException {
        return !(fileSystem instanceof LeaseRecoverable leases) || user.call(() -> leases.isFileClosed(resolve(path)));
    }

    @Override
    public void rename(String path, String newPath) throws IOException {
        Path target = resolve(newPath);
        // Hadoop would move it into a directory of that name.
        if (exists(target) || !user.call(() -> fileSystem.rename(resolve(path), target))) {
            throw new IOException("Could not rename " + location(path) + " to " + target);
        }
        if (fileSystem instanceof LocalFileSystem local) {
            syncParent(local, target);
        }
    }

    @Override
    public Storage at(String directory) {
        boolean absolute = directory.matches("(?s)([a-zA-Z][a-zA-Z0-9+.-]*:)?/.*");
        return new HadoopStorage(
                fileSystem, absolute ? fileSystem.makeQualified(new Path(directory)) : resolve(directory), user);
    }

    @Override
    public void close() throws IOException {
        fileSystem.close();
    }

    private Path resolve(String path) {
        if (path.startsWith("/") || Arrays.asList(path.split("/")).contains("..")) {
            throw new IllegalArgumentException("The path " + path + " leaves the root directory");
        }
        return new Path(root, new Path(null, null, "./" + path));
    }
}

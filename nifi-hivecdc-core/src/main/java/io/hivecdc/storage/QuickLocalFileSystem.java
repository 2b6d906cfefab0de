package io.hivecdc.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop starts a chmod process for each local file that it creates. This makes the system call instead. */
public final class QuickLocalFileSystem extends LocalFileSystem {
    public QuickLocalFileSystem() {
        super(new RawLocalFileSystem() {
            @Override
            public void setPermission(Path path, FsPermission permission) throws IOException {
                if (pathToFile(path).isFile()) {
                    Files.setPosixFilePermissions(
                            pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
                } else {
                    // Only the process keeps a directory's set-group-ID bit.
                    super.setPermission(path, permission);
                }
            }
        });
    }
}

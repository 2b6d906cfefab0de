package io.hivecdc.storage;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop starts a chmod process for each local file and directory that it creates. This makes the system call instead. */
public final class QuickLocalFileSystem extends LocalFileSystem {
    private static final String MODE = "unix:mode";
    private static final int SET_GROUP_ID = 02000;

    public QuickLocalFileSystem() {
        super(new RawLocalFileSystem() {
            @Override
            public void setPermission(Path path, FsPermission permission) throws IOException {
                java.nio.file.Path file = pathToFile(path).toPath();
                // A directory hands its group on by this bit, which Hadoop's permissions lack.
                int inherited = (Integer) Files.getAttribute(file, MODE) & SET_GROUP_ID;
                Files.setAttribute(file, MODE, permission.toShort() | inherited);
            }
        });
    }
}

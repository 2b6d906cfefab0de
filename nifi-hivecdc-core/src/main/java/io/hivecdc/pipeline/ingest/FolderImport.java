package io.hivecdc.pipeline.ingest;

import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.source.file.ChangeFile;
import io.hivecdc.source.file.FileOrigin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads the waiting files of a folder in their order, many in one batch. Where order matters, none passes one that is refused. */
public final class FolderImport {
    private static final int MOST_FILES = 1000;

    /** A batch that fails is read again, so it should not be large. */
    private static final long MOST_BYTES = 256 << 20;

    private final FileImport into;
    private final FileSettings settings;
    private final FileOrigin origin;
    private final Listener listener;

    /** The first refused file that later changes have passed. Loaded after a full extract, it would bring old rows back. */
    private @Nullable ChangeFile passed;

    /** Hears what becomes of the files. */
    public interface Listener {
        /** Tells whether these files were refused, and neither they nor a setting has changed since. */
        boolean isStillRefused(List<ChangeFile> group);

        Rejects openRejects();

        void loaded(List<ChangeFile> files, FileImport.Result result);

        void refused(List<ChangeFile> group, RefusedException reason);
    }

    public FolderImport(FileImport into, FileSettings settings, FileOrigin origin, Listener listener) {
        this.into = into;
        this.settings = settings;
        this.origin = origin;
        this.listener = listener;
    }

    /** Takes the files in groups: the parts of a full extract together, and any other file by itself. */
    public void run(List<List<ChangeFile>> groups) {
        List<ChangeFile> together = new ArrayList<>();
        long bytes = 0;
        for (List<ChangeFile> group : groups) {
            ChangeFile first = group.getFirst();
            boolean refused = listener.isStillRefused(group);
            boolean alone = refused || settings.isFullExtract(first);
            if (alone || together.size() == MOST_FILES || bytes + first.size() > MOST_BYTES) {
                if (!load(List.copyOf(together))) {
                    return;
                }
                together.clear();
                bytes = 0;
            }
            if (passed != null && settings.isFullExtract(first)) {
                break;
            }
            if (!alone) {
                together.add(first);
                bytes += first.size();
            } else if (refused ? holdsUp(first) : !load(group)) {
                return;
            }
        }
        if (load(together) && passed != null) {
            // Loading later files has let go of its place.
            into.waitFor(passed);
        }
    }

    /** Returns whether later files may follow. A batch that is refused is halved until the file at fault stands alone. */
    private boolean load(List<ChangeFile> files) {
        if (files.isEmpty()) {
            return true;
        }
        ChangeFile first = files.getFirst();
        try {
            listener.loaded(files, into.load(files, origin, listener.openRejects()));
            return true;
        } catch (RefusedException refused) {
            if (files.size() > 1 && !settings.isFullExtract(first)) {
                int half = files.size() / 2;
                return load(files.subList(0, half)) && load(files.subList(half, files.size()));
            }
            boolean holdsUp = holdsUp(first);
            String waiting = holdsUp
                    ? " Later files wait for it."
                    : settings.orderMayMatter() ? " A later full extract waits for it." : "";
            listener.refused(files, refused.code().refused(refused, "%s%s", refused.getMessage(), waiting));
            return !holdsUp;
        }
    }

    /** Keeps the place of a refused file, and tells whether all later ones must wait for it. */
    private boolean holdsUp(ChangeFile refused) {
        if (passed == null && settings.orderMayMatter()) {
            passed = refused;
            into.waitFor(refused);
        }
        return settings.orderMatters(refused);
    }
}

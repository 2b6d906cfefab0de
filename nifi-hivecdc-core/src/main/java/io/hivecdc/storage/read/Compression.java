package io.hivecdc.storage.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Enums;
import io.airlift.compress.lz4.Lz4Codec;
import io.airlift.compress.snappy.SnappyCodec;
import io.airlift.compress.zstd.ZstdCodec;
import io.hivecdc.model.failure.Causes;
import io.hivecdc.model.failure.ErrorCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.jspecify.annotations.Nullable;

/** The ways in which text may be packed. Most are read by a Hadoop codec. */
enum Compression {
    GZ("\037\213", GZIPInputStream::new),
    // Hadoop's own does not notice a file that is cut short.
    BZ2("BZh", in -> new BZip2CompressorInputStream(in, true)),
    DEFLATE("x", Compression::inflate),
    ZST("(\265/\375", in -> new ZstdCodec().createInputStream(in)),
    // These two begin with the length of a block.
    SNAPPY("\0", in -> new SnappyCodec().createInputStream(in)),
    LZ4("\0", in -> new Lz4Codec().createInputStream(in));

    private final String firstBytes;

    @SuppressWarnings("ImmutableEnumChecker")
    private final IOFunction<InputStream, InputStream> unpacking;

    Compression(String firstBytes, IOFunction<InputStream, InputStream> unpacking) {
        this.firstBytes = firstBytes;
        this.unpacking = unpacking;
    }

    static Optional<Compression> ofExtension(String extension) {
        return Enums.getIfPresent(Compression.class, extension.toUpperCase(Locale.ROOT))
                .toJavaUtil();
    }

    boolean begins(String start) {
        return start.startsWith(firstBytes);
    }

    FileContent unpack(FileContent packed) {
        return () -> new Unpacked(packed.open());
    }

    private static InputStream inflate(InputStream in) throws IOException {
        DefaultCodec codec = new DefaultCodec();
        codec.setConf(new Configuration(false));
        return codec.createInputStream(in);
    }

    /** Refuses a damaged file, which would otherwise look like a storage that is down. */
    private final class Unpacked extends InputStream {
        private final InputStream packed;
        private @Nullable InputStream unpacked;
        private @Nullable IOException storageFailure;

        Unpacked(InputStream file) {
            packed = new BufferedInputStream(new ProxyInputStream(file) {
                @Override
                protected void handleIOException(IOException failure) throws IOException {
                    storageFailure = failure;
                    throw failure;
                }
            });
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            try {
                if (unpacked == null) {
                    unpacked = unpacking.apply(packed);
                }
                return unpacked.read(buffer, offset, length);
            } catch (IOException | RuntimeException damaged) {
                if (storageFailure != null) {
                    throw storageFailure;
                }
                throw ErrorCode.UNREADABLE_FILE.refused(
                        damaged,
                        "It is cut short, or is not packed as its name says: %s. Replace the file.",
                        Causes.describe(damaged));
            }
        }

        @Override
        public void close() throws IOException {
            requireNonNullElse(unpacked, packed).close();
        }
    }
}

package io.hivecdc.storage.merge;

import io.hivecdc.storage.read.OpenOrcFile;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.StreamName;

/** A stripe as ORC stores it: the streams of its columns one after the other, and a footer that lists them. */
final class EncodedStripe {
    private final byte[] bytes;
    private final StripeInformation information;
    private final StripeStatistics statistics;

    private EncodedStripe(byte[] bytes, StripeInformation information, StripeStatistics statistics) {
        this.bytes = bytes;
        this.information = information;
        this.statistics = statistics;
    }

    /** Reads a stripe without its first fields. The other fields' streams stay as they are. */
    static EncodedStripe read(
            OpenOrcFile file, StripeInformation stripe, StripeStatistics statistics, int firstFields) {
        byte[] stored = file.bytesOf(stripe);
        if (firstFields == 0) {
            return new EncodedStripe(stored, stripe, statistics);
        }
        OrcProto.StripeFooter old = file.footerOf(stripe);
        // Column 0 is the row itself.
        int[] columns = IntStream.range(0, old.getColumnsCount())
                .filter(column -> column == 0 || column > firstFields)
                .toArray();
        OrcProto.StripeFooter.Builder footer = old.toBuilder().clearStreams().clearColumns();
        Arrays.stream(columns).mapToObj(old::getColumns).forEach(footer::addColumns);
        ByteArrayOutputStream out = new ByteArrayOutputStream(stored.length);
        int offset = 0;
        int indexLength = 0;
        for (OrcProto.Stream stream : old.getStreamsList()) {
            int column = Arrays.binarySearch(columns, stream.getColumn());
            int length = Math.toIntExact(stream.getLength());
            if (column >= 0) {
                footer.addStreams(stream.toBuilder().setColumn(column));
                out.write(stored, offset, length);
                indexLength += StreamName.getArea(stream.getKind()) == StreamName.Area.INDEX ? length : 0;
            }
            offset += length;
        }
        int streamsLength = out.size();
        writeUncompressed(footer.build().toByteArray(), file.reader().getCompressionSize(), out);
        OrcProto.StripeInformation lengths = OrcProto.StripeInformation.newBuilder()
                .setNumberOfRows(stripe.getNumberOfRows())
                .setIndexLength(indexLength)
                .setDataLength(streamsLength - indexLength)
                .setFooterLength(out.size() - streamsLength)
                .build();
        return new EncodedStripe(
                out.toByteArray(),
                new ReaderImpl.StripeInformationImpl(lengths, 0, 0, null),
                new StripeStatistics(
                        Arrays.stream(columns).mapToObj(statistics::getColumn).toList()));
    }

    byte[] bytes() {
        return bytes;
    }

    StripeInformation information() {
        return information;
    }

    StripeStatistics statistics() {
        return statistics;
    }

    /** A chunk of a compressed file begins with three bytes: twice its length, plus one if it is not compressed. */
    private static void writeUncompressed(byte[] bytes, int chunkBytes, ByteArrayOutputStream out) {
        for (int start = 0; start < bytes.length; start += chunkBytes) {
            int length = Math.min(chunkBytes, bytes.length - start);
            int header = 2 * length + 1;
            out.write(header);
            out.write(header >> 8);
            out.write(header >> 16);
            out.write(bytes, start, length);
        }
    }
}

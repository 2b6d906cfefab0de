package io.hivecdc.storage.merge;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/** Turns one row of ORC's vectors into bytes, and back. */
final class VectorRows {
    private VectorRows() {}

    static void write(ColumnVector vector, int row, DataOutput out) throws IOException {
        int at = vector.isRepeating ? 0 : row;
        boolean isNull = !vector.noNulls && vector.isNull[at];
        out.writeBoolean(isNull);
        if (isNull) {
            return;
        }
        switch (vector) {
            case LongColumnVector longs -> out.writeLong(longs.vector[at]);
            case DoubleColumnVector doubles -> out.writeDouble(doubles.vector[at]);
            case DecimalColumnVector decimals -> decimals.vector[at].write(out);
            case TimestampColumnVector times -> {
                out.writeLong(times.time[at]);
                out.writeInt(times.nanos[at]);
            }
            case BytesColumnVector bytes -> {
                out.writeInt(bytes.length[at]);
                if (bytes.length[at] > 0) {
                    out.write(bytes.vector[at], bytes.start[at], bytes.length[at]);
                }
            }
            default -> throw new IllegalStateException("No column type uses " + vector.getClass());
        }
    }

    /** Text and binary values refer to the buffer's array. */
    static void read(ByteBuffer in, DataInput sameBytes, ColumnVector vector, int row) throws IOException {
        vector.isNull[row] = in.get() != 0;
        if (vector.isNull[row]) {
            vector.noNulls = false;
            return;
        }
        switch (vector) {
            case LongColumnVector longs -> longs.vector[row] = in.getLong();
            case DoubleColumnVector doubles -> doubles.vector[row] = in.getDouble();
            case DecimalColumnVector decimals -> decimals.vector[row].readFields(sameBytes);
            case TimestampColumnVector times -> {
                times.time[row] = in.getLong();
                times.nanos[row] = in.getInt();
            }
            case BytesColumnVector bytes -> {
                int length = in.getInt();
                bytes.setRef(row, in.array(), in.arrayOffset() + in.position(), length);
                in.position(in.position() + length);
            }
            default -> throw new IllegalStateException("No column type uses " + vector.getClass());
        }
    }
}

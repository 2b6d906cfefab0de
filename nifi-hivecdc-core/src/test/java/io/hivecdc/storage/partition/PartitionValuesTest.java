package io.hivecdc.storage.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivecdc.model.Column;
import io.hivecdc.model.ColumnType;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartitionValuesTest {
    private static final byte[] LATIN_1 = {'c', (byte) 0xe9};

    @Test
    void valuesGetTheCodesThatHiveGivesThem() {
        assertThat(PartitionKey.ofValues(
                                Arrays.asList("east", "East", "", null, -5L, true, LocalDate.of(1, 2, 3), LATIN_1))
                        .text())
                .isEqualTo("east/_45617374/_/_null/-5/true/0001-02-03/_63e9");
    }

    @Test
    void textFindsItsRangeByItsBytesAndNullTheLast() {
        KeyRanges ranges = KeyRanges.of(
                Column.of("id", ColumnType.STRING), List.of(new PartitionKey("63"), new PartitionKey("64")));
        assertThat(Arrays.asList("b", LATIN_1, null))
                .map(value -> ranges.partitionOfValue(value).text())
                .containsExactly("first", "63", "64");
    }
}

package io.hivecdc.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivecdc.model.UnfitValueException;
import io.hivecdc.model.failure.RefusedException;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2024-01-31 08:30:15         |                     | 2024-01-31T08:30:15
        2024/1/3 8:30               |                     | 2024-01-03T08:30
        2024-01-31T08:30:15,25+0100 |                     | 2024-01-31T07:30:15.25
        20240131                    |                     | 2024-01-31T00:00
        31/1/2024                   |                     | 2024-01-31T00:00
        1/31/2024 12:05 am          |                     | 2024-01-31T00:05
        3/3/2024 12:05 PM           |                     | 2024-03-03T12:05
        3. 4. 2024                  |                     | 2024-04-03T00:00
        31-JAN-2024                 |                     | 2024-01-31T00:00
        January 31, 2024, 8:30 pm   |                     | 2024-01-31T20:30
        3/4/2024                    | DD/MM/YYYY          | 2024-04-03T00:00
        3/4/2024 08:30 utc          | mm/dd/yyyy          | 2024-03-04T08:30
        2024-01-31 08:30:15         | dd/MM/yyyy          | 2024-01-31T08:30:15
        2024-31-01 08:30:15         | yyyy-dd-MM HH:mm:ss | 2024-01-31T08:30:15
        """)
    void aTimeWithOneMeaningIsRead(String text, @Nullable String pattern, LocalDateTime expected) {
        assertThat(parser(pattern).parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        3/4/2024            |                  | could have the day or the month first
        2023-02-29 00:00:00 |                  | is not in the calendar
        2024-01-31 13:00 PM |                  | is not in the calendar
        31/1/24             |                  | Set Date Format
        45322               |                  | Set Date Format
        2024-01-31 08:30    |                  | has a time of day
        3/4/24              | dd/MM/yyyy       | does not match Date Format
        31/02/2024          | dd/MM/yyyy       | is not in the calendar when read by Date Format
        31/01/2024 08:30    | dd/MM/yyyy hh:mm | does not read whole
        """)
    void anyOtherTextIsNoDate(String text, @Nullable String pattern, String reason) {
        assertThatThrownBy(() -> parser(pattern).parseDate(text, FileStyle.unknown().dayFirst))
                .isInstanceOf(UnfitValueException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"MM/yyyy", "HH:mm", "day first"})
    void aPatternWithoutAWholeDateIsRefused(String pattern) {
        assertThatThrownBy(() -> DateParser.of(pattern))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(pattern);
    }

    private static DateParser parser(@Nullable String pattern) {
        return pattern == null ? DateParser.UNAMBIGUOUS : DateParser.of(pattern);
    }
}

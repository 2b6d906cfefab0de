package io.hivecdc.model.watermark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivecdc.model.failure.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    private static final Instant NOON = Instant.parse("2024-01-01T12:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "TIMESTAMP, PT5M, 2024-01-01T10:00:00.123456, 2024-01-01T09:55:00.123456",
        "TIMESTAMP, PT0S, 2024-01-01T10:00:00, 2024-01-01T09:59:59",
        "TIMESTAMP, PT5M, 0001-01-01T00:00:00, 0001-01-01T00:00:00",
        "DATE, PT5M, 2024-01-03T00:00:00, 2024-01-02T00:00:00",
        "DATE, PT25H, 2024-01-03T00:00:00, 2024-01-01T00:00:00",
        "NUMBER, 1000, 8, -992"
    })
    void aReadBeginsALookbackBehindTheWatermark(CheckKind kind, String lookback, String watermark, String start) {
        Window window = window(kind, lookback, watermark, "same", NOON);

        assertThat(window.start(window.afterChanges(null)).text()).isEqualTo(start);
    }

    @ParameterizedTest
    @CsvSource({
        "TIMESTAMP, PT5M, same, PT5M, false",
        "TIMESTAMP, PT5M, same, PT5M1S, true",
        "TIMESTAMP, PT5M, moved, PT1H, false",
        "DATE, PT5M, same, PT24H, false",
        "DATE, PT5M, same, PT24H5M, true",
        "NUMBER, 1000, same, PT1000H, false"
    })
    void aWindowSettlesOnlyWhenNoLateCommitIsLeftToCome(
            CheckKind kind, String lookback, String signature, Duration later, boolean settled) {
        String to = kind == CheckKind.NUMBER ? "8" : "2024-01-01T00:00:00";
        Watermark first = window(kind, lookback, to, "same", NOON).afterChanges(null);
        Window second = window(kind, lookback, to, signature, NOON.plus(later));

        assertThat(second.afterNoChange(first).observation().settled()).isEqualTo(settled);
        assertThat(second.afterChanges(first).observation().settled()).isFalse();
    }

    @Test
    void anOldWindowDoesNotMoveTheWatermarkBack() {
        Watermark ten = window(CheckKind.NUMBER, "0", "10", "new", NOON).afterChanges(null);

        assertThat(window(CheckKind.NUMBER, "0", "9", "old", NOON)
                        .afterChanges(ten)
                        .value())
                .isEqualTo("10");
    }

    @Test
    void theCeilingWaitsForAClockThatIsAboutToGoBack() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");

        assertThat(Ceiling.in(berlin, Instant.parse("2024-10-27T00:50:00Z"))).isEqualTo("2024-10-27T02:00:00");
        assertThat(Ceiling.in(berlin, Instant.parse("2024-10-27T01:10:00Z"))).isEqualTo("2024-10-27T02:10:00");
        assertThat(Ceiling.inUnknownZone(LocalDateTime.parse("2024-01-01T21:00:00"), NOON))
                .isEqualTo("2024-01-01T12:00:00");
        assertThat(Ceiling.inUnknownZone(LocalDateTime.parse("2024-01-01T04:00:00"), NOON))
                .as("a clock west of UTC may be about to go back")
                .isEqualTo("2024-01-01T03:00:00");
    }

    @Property(seed = "1", tries = 200)
    void theWatermarkIsTheGreatestValueWhateverTheOrderOfPolls(@ForAll @Size(min = 1, max = 20) List<Long> values) {
        Watermark watermark = null;
        for (long value : values) {
            Window window = window(CheckKind.NUMBER, "10", Long.toString(value), "same", NOON);
            watermark = value % 2 == 0 ? window.afterChanges(watermark) : window.afterNoChange(watermark);
        }
        assertThat(watermark.value())
                .isEqualTo(values.stream().max(Long::compare).orElseThrow().toString());
    }

    @Test
    void aWatermarkOfAnotherKindOfColumnIsRefused() {
        Watermark number = window(CheckKind.NUMBER, "0", "10", "same", NOON).afterChanges(null);
        Window times = window(CheckKind.TIMESTAMP, "PT5M", "2024-01-01T00:00:00", "same", NOON);

        assertThatThrownBy(() -> times.afterChanges(number))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("Set Check Column back");
    }

    private static Window window(CheckKind kind, String lookback, String to, String signature, Instant openedAt) {
        return new Window(
                "updated", kind, null, Lookback.parse(lookback), kind.parse(to), null, signature, openedAt, false);
    }
}

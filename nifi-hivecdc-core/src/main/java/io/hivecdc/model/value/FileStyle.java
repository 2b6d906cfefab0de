package io.hivecdc.model.value;

import io.hivecdc.model.failure.ErrorCode;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How one file writes its numbers and dates. A value that can be read in only one way, such as 12,5 or 31/01/2024, shows the
 * style. A value that can be read in two, such as 1.200 or 03/04/2024, follows it, wherever in the file the two stand.
 */
public final class FileStyle {
    final Choice decimalComma = new Choice("Its numbers have two decimal separators", "Decimal Separator", false);
    final Choice dayFirst = new Choice("Its dates have the day and the month in both orders", "Date Format", true);

    private final BiConsumer<FileStyle, BooleanSupplier> lookAhead;
    private boolean looksAhead;
    private long line;

    /** @param lookAhead reads the file's values from its start, until the given condition is true */
    FileStyle(BiConsumer<FileStyle, BooleanSupplier> lookAhead) {
        this.lookAhead = lookAhead;
    }

    /** Returns a style for values that stand in no file. */
    static FileStyle unknown() {
        return new FileStyle((style, isShown) -> {});
    }

    /** Says from which line the next values come. */
    public void moveTo(long nextLine) {
        line = nextLine;
    }

    /** One question of style. */
    final class Choice {
        private final String conflict;
        private final String property;
        private final boolean refusesAnyMix;
        private @Nullable String shownYes;
        private @Nullable String shownNo;
        private boolean wasAsked;
        private boolean isSuspected;

        /** @param refusesAnyMix false if a mix does harm only where some value can be read in both ways */
        private Choice(String conflict, String property, boolean refusesAnyMix) {
            this.conflict = conflict;
            this.property = property;
            this.refusesAnyMix = refusesAnyMix;
        }

        /** Notes a value that can be read in only one way. */
        void show(boolean yes, String text) {
            if ((yes ? shownYes : shownNo) == null) {
                String place = "line %s has '%s'".formatted(line, text);
                shownYes = yes ? place : shownYes;
                shownNo = yes ? shownNo : place;
                requireOneStyle();
            }
        }

        /** Notes text that looks like a yes, but stands in a column whose type is not known. */
        void suspect() {
            isSuspected = true;
        }

        boolean isSuspected() {
            return isSuspected;
        }

        /** Returns the answer for a value that can be read in both ways. It is empty if no value of the file shows it. */
        Optional<Boolean> answer() {
            if (!wasAsked && !looksAhead) {
                wasAsked = true;
                search();
                requireOneStyle();
            }
            return isShown() ? Optional.of(shownYes != null) : Optional.empty();
        }

        private void search() {
            if (!isShown()) {
                long current = line;
                looksAhead = true;
                lookAhead.accept(FileStyle.this, this::isShown);
                looksAhead = false;
                line = current;
            }
        }

        private boolean isShown() {
            return shownYes != null || shownNo != null;
        }

        private void requireOneStyle() {
            if (shownYes != null && shownNo != null && (wasAsked || refusesAnyMix)) {
                throw ErrorCode.UNFIT_VALUE.refused(
                        "%s: %s, and %s. Correct one of them, or set %s.", conflict, shownYes, shownNo, property);
            }
        }
    }
}

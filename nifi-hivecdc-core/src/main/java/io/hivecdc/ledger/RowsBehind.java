package io.hivecdc.ledger;

/** How many rows a source had below a check value, when a warehouse load last read it. */
public record RowsBehind(String below, long rows) {}

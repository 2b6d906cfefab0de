package io.hivecdc.processors;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.hivecdc.model.Column;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and spreadsheets save them. */
class DelimitedTextTest extends FileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,007\n2,b\n",
                "\uFEFFid,name\r\n1,007\r\n2,b",
                "id,name\r1,007\r2,b\r",
                "\n \nid,name\n\n1,007\n,\n  \n2,b\n,,,\n\n",
                "Orders of March\n\nid,name\n1,007\n2,b\n",
                "Orders of March;;\n;;\nid;name;\n1;007;\n2;b\n",
                "sep=;\nid;name\n1;007\n2;b\n",
                "id\tname\n1\t007\n2\tb\n",
                "id|name\n1|007\n2|b\n",
                " ID , \"Name\" \n 1 ,007\n\"2\",\"b\"\n",
                "id, name\n1, \"007\"\n2, b\n",
                "Nails of 5\"\nid,name\n1,007\n2,b\n",
                ",id,name\n,1,007\n,2,b\n",
                "id,name\n1,007\nid,name\n2,b\n"
            })
    void everyFormGivesTheCleanRows(String text) {
        assertThat(rowsOf(text)).containsExactly("1|007", "2|b");
        assertThat(flow.merged().columns()).extracting(Column::name).containsExactly("id", "name");
    }

    @Test
    void theSpaceAfterEachSeparatorGoesAlsoBesideQuotedAndEmptyFields() {
        assertThat(rowsOf("""
                        id, name, note
                        1, ann,"milk, whole"
                        2, bob,"say ""hi""!"
                        3, cy,
                        4,\\N, tea
                        5, dee," indented"
                        6,eve, kept
                        """))
                .containsExactly(
                        "1|ann|milk, whole",
                        "2|bob|say \"hi\"!",
                        "3|cy|",
                        "4|<null>|tea",
                        "5|dee| indented",
                        "6|eve| kept");

        records.set("Escape Character", "\\");
        assertThat(rowsOf("id, name, note\n7, fay,\"5\\\" nails\"\n")).containsExactly("7|fay|5\" nails");
    }

    @Test
    void columnsMatchByNameOrByPosition() {
        rowsOf("id,name\n1,a\n");

        assertThat(rowsOf("NAME,note,Id\nb,new,2\n")).containsExactly("2|b|new");
        records.set("Missing Columns", "Null");
        assertThat(rowsOf("id,name\n3,c\n")).containsExactly("3|c|<null>");
        assertThat(records.warnings()).singleElement().asString().contains("lacks the columns [note]");
        assertThat(refusalOf("id,naem\n4,d\n")).contains("lacks the columns [name]", "[naem]");
        assertThat(refusalOf("4,d,e\n")).contains("None of its first lines is a header with id", "Column Names");

        records.set("Header", "Absent");
        assertThat(rowsOf("4\001d, e\001f\n")).containsExactly("4|d, e|f");
        records.set("Column Names", "name, id");
        assertThat(rowsOf("g;5\n")).containsExactly("5|g|<null>");
    }

    @Test
    void withoutAKeyTheHeaderIsTheFirstLineOfSeveralFields() {
        records.set("Key Columns", "").set("Column Types", "");

        assertThat(rowsOf("Export\n\na;b\n1;2\n1;2\n")).containsExactly("1|2", "1|2");
        assertThat(rowsOf("Orders\nMarch\na,b\n\\N,\\N\n")).containsExactly("<null>|<null>");
    }

    @Test
    void withoutAKeyNoRowIsTakenForTheHeader() {
        records.set("Key Columns", "").set("Column Types", "");

        assertThat(refusalOf("name\nAnn\nSmith, John\nBob\n")).contains("Line 3: it has 2 fields for 1 columns");
        assertThat(refusalOf("Orders, March\nid,name,note\n1,a,b\n")).contains("Skip Lines");
        assertThat(records.set("Column Names", "k, p, q")
                        .load("a.csv", "1;2,5;3,5\n")
                        .failure())
                .contains("Set Field Separator");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.7", "NaN", "-Infinity"})
    void aStrayQuoteSwallowsNoRowWhateverNumberItHolds(String score) {
        records.set("Column Types", "id bigint, score double");
        assertThat(refusalOf("id,note,score\n1,\"a,0.5\n2,b\"," + score + "\n")).contains("Line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[id], [name]", "`id`, \"name\""})
    void columnNamesMayBeQuotedLikeAnyOtherNames(String names) {
        records.set("Header", "Absent").set("Column Names", names);
        assertThat(rowsOf("1,a\n")).containsExactly("1|a");
        assertThat(flow.merged().columns()).extracting(Column::name).containsExactly("id", "name");
    }

    @Test
    void aNameMayBeWrappedInItsCell() {
        assertThat(rowsOf("\"Order\r\nDate\",id\r\nx,1\r\n")).containsExactly("x|1");
        assertThat(flow.merged().columns()).extracting(Column::name).containsExactly("order_date", "id");
    }

    @Test
    void whatLooksLikeRowsAboveTheHeaderIsNotSkippedInSilence() {
        assertThat(refusalOf("9,z\nid,name\n1,a\n")).contains("header seems to be line 2", "Skip Lines to 1");

        records.set("Skip Lines", "1");
        assertThat(rowsOf("9,z\nid,name\n1,a\n")).containsExactly("1|a");
    }

    @Test
    void nullAndEmptyTextStayApart() {
        assertThat(rowsOf("id,a,b,c,d\n2,,\\N,\"\\N\",null\n")).containsExactly("2||<null>|\\N|null");

        records.set("Null Text", "''");
        assertThat(rowsOf("id,a,b,c,d\n1,,\\N,\"\",null\n")).containsExactly("1|<null>|\\N||null");
    }

    @Test
    void quotesMayBeTextAndBackslashesMayEscape() {
        records.set("Quote Character", "none").set("Escape Character", "\\");

        assertThat(rowsOf("id,a,b\n1,\"x\\,y\\nz,\\N\n")).containsExactly("1|\"x,y\nz|<null>");
    }

    @Test
    void theCharacterSetIsAProperty() {
        byte[] latin = "id,name\n1,Müller\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(records.load("a.csv", latin).failure()).contains("a.csv", "Character Set");
        assertThat(records.load("a.csv", "id,name\n1,a\n".getBytes(StandardCharsets.UTF_16LE))
                        .failure())
                .contains("Character Set");

        records.set("Character Set", "windows-1252").load("a.csv", latin).success();

        assertThat(flow.lastBatch()).containsExactly("1|Müller");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
        date          § 2024-1-5                     §                     § 2024-01-05
        date          § 2024/01/05 00:00             §                     § 2024-01-05
        date          § 20240105                     §                     § 2024-01-05
        date          § 5.1.2024                     §                     § 2024-01-05
        date          § 05-JAN-2024                  §                     § 2024-01-05
        date          § January 5, 2024              §                     § 2024-01-05
        date          § 31/01/2024                   §                     § 2024-01-31
        date          § 1/31/2024                    §                     § 2024-01-31
        date          § 3/4/2024                     § dd/MM/yyyy          § 2024-04-03
        date          § 03/04/24                     § MM/DD/YY            § 2024-03-04
        date          § 2024-03-04                   § dd/MM/yyyy          § 2024-03-04
        timestamp     § 03/04/2024 1:05 pm           § MM/dd/yyyy          § 2024-03-04T13:05
        timestamp     § 03/04/2024 08.30             § dd/MM/yyyy HH.mm    § 2024-04-03T08:30
        timestamp     § 2024-03-10 02:30:00.000001   §                     § 2024-03-10T02:30:00.000001
        timestamp     § 2024-01-05T12:00:00+09:00    §                     § 2024-01-05T03:00
        timestamp     § 1/31/2024 12:00:01 AM        §                     § 2024-01-31T00:00:01
        decimal(12,3) § 12,5                         §                     § 12.5
        decimal(12,3) § -1.234,50                    §                     § -1234.5
        decimal(12,3) § 1,234.50                     §                     § 1234.5
        decimal(12,3) § 1 234,5                      §                     § 1234.5
        decimal(12,3) § 0,125                        §                     § 0.125
        decimal(12,3) § 1,234                        § ,                   § 1.234
        decimal(12,3) § 1.234                        § comma               § 1234
        decimal(12,3) § 1.234                        § .                   § 1.234
        bigint        § 1,234,567                    §                     § 1234567
        bigint        § 7.0                          §                     § 7
        double        § 1,5E-3                       §                     § 0.0015
        boolean       § Yes                          §                     § 1
        """)
    void valuesAreReadAsTyped(String type, String typed, String setting, String stored) {
        choose(type, setting);

        assertThat(rowsOf("id;v\n1;" + typed + "\n")).containsExactly("1|" + stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
        date          § 03/04/2024          §                  § Set Date Format
        date          § 3/4/24              §                  § Set Date Format
        date          § 3/4/24              § dd/MM/yyyy       § does not match Date Format
        date          § 01/31/2024          § dd/MM/yyyy       § not in the calendar when read by Date Format
        date          § 2023-02-29          §                  § not in the calendar
        date          § 45296               §                  § Set Date Format
        date          § 2024-01-05 08:30    §                  § time of day
        timestamp     § 03/04/2024 08:30    § dd/MM/yyyy hh:mm § Write it as HH:mm:ss
            timestamp     § 03/04/2024 08:30:15 § dd/MM/yyyy HH:mm:SS § Write it as HH:mm:ss
            date          § 3/4/202             § dd/MM/yyyy       § does not match Date Format
        decimal(12,3) § 1,234               §                  § Set Decimal Separator
        decimal(12,3) § 1.234               §                  § Set Decimal Separator
        decimal(12,3) § 12.5                § ,                § Decimal Separator
        decimal(12,1) § 0.25                §                  § does not fit
        bigint        § 1.23457E+15         §                  § spreadsheet has rounded
        bigint        § abc                 §                  § not a finite number
        int           § 2147483648          §                  § does not fit
        """)
    void whatCouldBeMisreadFailsWithItsLineAndColumn(String type, String typed, String setting, String cause) {
        choose(type, setting);

        assertThat(refusalOf("id;v\n\n1;" + typed + "\n"))
                .contains("a.csv", "Line 3: the column v holds '" + typed + "'", cause);
    }

    @Test
    void badRowsGoToTheRejectsAndABrokenQuoteSwallowsNothing() throws IOException {
        String text =
                "id,name,note\n1,a,x\n2,short\nabc,c,x\n4,\"open,x\n5,e,x\n6,\"fine\nvalue\",x\n7,\"stray,x\n8,h,x\n9,stray\",x\n10,too,many,x\n11,\"last,x\n12,l,x\n";
        assertThat(refusalOf(text)).contains("Line 3: it has 2 fields for 3 columns", "Bad Rows");
        records.set("Bad Rows", "Reject").set("Maximum Rejects", "6");
        assertThat(refusalOf(text)).contains("Line 13", "Maximum Rejects");

        records.set("Maximum Rejects", "7");

        assertThat(rowsOf(text)).containsExactly("1|a|x", "5|e|x", "6|fine\nvalue|x", "8|h|x", "12|l|x");
        List<JsonNode> rejects = new JsonMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(records.sentTo("rejected").getFirst().getContent())
                .readAll();
        assertThat(rejects)
                .extracting(
                        reject -> reject.get("line") + " " + reject.get("row").asText())
                .containsExactly(
                        "3 2,short",
                        "4 abc,c,x",
                        "5 4,\"open,x",
                        "9 7,\"stray,x",
                        "11 9,stray\",x",
                        "12 10,too,many,x",
                        "13 11,\"last,x");
        assertThat(rejects.get(1).get("reason").asText()).startsWith("the column id holds 'abc'");
    }

    @Test
    void aValueThatHoldsRowsLoadsOnceItIsTrusted() {
        String text = "id,name\n1,\"a\n2,b\"\n";
        assertThat(refusalOf(text)).contains("Line 2", "Quoted Line Breaks");
        assertThat(refusalOf(text.replace("name", "name,,"))).contains("Line 2", "Quoted Line Breaks");

        records.set("Quoted Line Breaks", "Trust");

        assertThat(rowsOf(text)).containsExactly("1|a\n2,b");
    }

    @Test
    void aQuoteThatNeverClosesCostsOneRow() {
        records.set("Bad Rows", "Reject");

        assertThat(records.load("a.csv", "id,name\n1,\"open\n" + "2,b\n".repeat(150_000))
                        .success())
                .containsEntry("hivecdc.batch.rows", "150000")
                .containsEntry("hivecdc.rows.rejected", "1");
    }

    @Test
    void inputPastTheLimitsIsRefused() {
        records.set("Bad Rows", "Reject");
        String wide = IntStream.range(0, 1000).mapToObj(i -> ",c" + i).collect(joining("", "id", "\n"));

        assertThat(refusalOf(wide)).contains("1001 columns, past the limit of 1000");
        assertThat(refusalOf("id,name\n1," + "x".repeat(17_000_000)))
                .contains("Line 2 is past the limit of 16 million characters");
        assertThat(refusalOf("id,name\n1" + ",".repeat(2_000_000)))
                .contains("Line 2 is past the limit of 1000 columns");
        assertThat(rowsOf("id,name\n1," + "x".repeat(10 << 20)).getFirst()).hasSize(2 + (10 << 20));
    }

    private void choose(String type, String setting) {
        records.set("Column Types", "v " + type);
        if (setting != null) {
            records.set(type.startsWith("dec") ? "Decimal Separator" : "Date Format", setting);
        }
    }

    @Test
    void aFirstFileWithoutAHeaderDoesNotLoseItsFirstRow() {
        records.set("Key Columns", "").set("Column Types", "");
        assertThat(refusalOf("a,open,2024-01-31\nb,open,2024-02-01\n")).contains("seems to be a row", "Column Names");
        assertThat(refusalOf("1;open\n2;open\n")).contains("seems to be a row");
        assertThat(rowsOf("region,2023,2024\neast,1,2\n")).containsExactly("east|1|2");
    }
}

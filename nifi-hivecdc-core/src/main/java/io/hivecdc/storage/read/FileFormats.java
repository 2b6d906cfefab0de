package io.hivecdc.storage.read;

import static com.google.common.io.Files.getFileExtension;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.hivecdc.model.failure.ErrorCode;
import io.hivecdc.model.failure.RefusedException;
import io.hivecdc.model.value.ValueFormat;
import io.hivecdc.storage.TargetDirectory;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file in its format: ORC, Avro, Parquet, JSON, the text that an import into a directory writes, or delimited text. The last three may be compressed.
 *
 * @param recordReader takes the place of all these formats, if the user has set one
 * @param sqoopZone the zone in which Sqoop wrote the times of Avro and Parquet files
 * @param changes any but plain rows has one format, whatever the file's name
 */
public record FileFormats(
        Choice choice,
        TextFormat text,
        ParsedRows.@Nullable Parser recordReader,
        ValueFormat values,
        @Nullable ZoneId sqoopZone,
        ChangeFormat changes) {
    /** As {@link TargetDirectory} names them. */
    private static final Pattern IMPORTED =
            Pattern.compile("part-\\p{XDigit}{8}-\\d{6,}-\\d{5}\\.(orc|avro|parquet|txt)(\\.gz)?");

    private static final Set<String> OTHER_COMPRESSION = Set.of("7z", "lzo", "xz", "zip");
    private static final Pattern JSON_NAME = Pattern.compile(".*\\.(json|jsonl|ndjson)(\\.\\w+)?");
    /** The first four bytes of a Markdown fence, with or without a byte order mark. */
    private static final Pattern FENCE_START = Pattern.compile("(?s)```.|\357\273\277`");

    private static final Pattern JSON_START = Pattern.compile("(?s)[^\\p{Graph}]*(([{\\[]|/[/*]).*)?|" + FENCE_START);
    private static final Map<String, String> FIRST_BYTES = Map.of("orc", "ORC", "avro", "Obj\001", "parquet", "PAR1");

    private static final String PACKED =
            "It is packed in a way that cannot be read. Text can be plain, .gz, .bz2, .deflate, .zst, or Hadoop's .snappy or .lz4. Unpack it, or read the files through a Hive table.";

    /** How the format of a file is chosen. */
    public enum Choice {
        BY_EXTENSION,
        /** The same, but a file that does not begin as its extension says is text. A FlowFile keeps its name when it is converted. */
        BY_CONFIRMED_EXTENSION,
        ORC,
        AVRO,
        PARQUET,
        TEXT
    }

    /** Takes the rows of a file. */
    public interface Reading {
        void take(FileRows rows) throws IOException;
    }

    /** For files of plain rows. */
    public FileFormats(
            Choice choice,
            TextFormat text,
            ParsedRows.@Nullable Parser recordReader,
            ValueFormat values,
            @Nullable ZoneId sqoopZone) {
        this(choice, text, recordReader, values, sqoopZone, ChangeFormat.ROWS);
    }

    /** Reads a file once. An empty one is left out, unless it is a Kafka tombstone. */
    public void read(String path, FileContent content, ExpectedColumns expected, Reading reading) throws IOException {
        String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        String extension = extension(name, content);
        boolean imported = IMPORTED.matcher(name).matches();
        Choice format = imported || choice == Choice.BY_EXTENSION || choice == Choice.BY_CONFIRMED_EXTENSION
                ? switch (extension) {
                    case "orc" -> Choice.ORC;
                    case "avro" -> Choice.AVRO;
                    case "parquet" -> Choice.PARQUET;
                    default -> Choice.TEXT;
                }
                : choice;
        FileContent unpacked = unpacked(name, content);
        Reading checked = rows -> take(rows, reading);
        if (recordReader != null) {
            parse(recordReader, unpacked, expected, checked);
            return;
        }
        if (changes != ChangeFormat.ROWS) {
            readCaptured(name, unpacked, expected, checked);
            return;
        }

        if (format == Choice.TEXT && OTHER_COMPRESSION.contains(extension)) {
            throw ErrorCode.UNREADABLE_FILE.refused(PACKED);
        }
        try {
            switch (format) {
                case ORC -> OrcRows.read(content, text.names(), checked);
                case AVRO -> AvroRows.read(content, expected.known(), sqoopZone, checked);
                case PARQUET -> ParquetRows.read(content, sqoopZone, checked);
                default -> {
                    if (imported && isHiveText(content)) {
                        HiveTextRows.read(unpacked, HiveTextLayout.beside(content), checked);
                    } else if (choice != Choice.TEXT
                            && JSON_NAME.matcher(name).matches()
                            && JSON_START.matcher(start(unpacked)).matches()) {
                        boolean isFenced = FENCE_START.matcher(start(unpacked)).matches();
                        parse(
                                (file, columns, style) -> JsonRows.open(file, isFenced, style),
                                unpacked,
                                expected,
                                checked);
                    } else {
                        parse(text, unpacked, expected, checked);
                    }
                }
            }
        } catch (RefusedException refused) {
            throw withHint(refused, start(content), format);
        } catch (CharacterCodingException notText) {
            throw withHint(notText(notText), start(content), format);
        }
    }

    private void readCaptured(String name, FileContent content, ExpectedColumns expected, Reading reading)
            throws IOException {
        if (start(content).equals(FIRST_BYTES.get("parquet"))) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "It is Parquet. Have Debezium write JSON, or set the DataFormat of DMS to csv.");
        }
        try {
            parse(
                    changes == ChangeFormat.DEBEZIUM
                            ? DebeziumRows::new
                            : (file, columns, style) -> DmsRows.open(name, file, text, columns, style),
                    content,
                    expected,
                    reading);
        } catch (CharacterCodingException | CharConversionException notText) {
            throw notText(notText);
        }
    }

    /** A FlowFile keeps its name when it is unpacked. */
    private FileContent unpacked(String name, FileContent content) throws IOException {
        Compression compression =
                Compression.ofExtension(getFileExtension(name)).orElse(null);
        if (compression == null) {
            return content;
        }
        String start = start(content);
        if (!compression.begins(start) && !start.isEmpty() && choice != Choice.BY_CONFIRMED_EXTENSION) {
            throw ErrorCode.UNREADABLE_FILE.refused(
                    "It is not packed as its name says. Unpack it, or correct its name.");
        }
        return compression.begins(start) ? compression.unpack(content) : content;
    }

    private String extension(String name, FileContent content) throws IOException {
        String extension = getFileExtension(name);
        String first = FIRST_BYTES.get(extension);
        return choice != Choice.BY_CONFIRMED_EXTENSION
                        || (first != null && start(content).startsWith(first))
                ? extension
                : "";
    }

    /** In a flow of change files, a user who names the columns has chosen to read an import's files as delimited text. */
    private boolean isHiveText(FileContent content) throws IOException {
        return choice != Choice.BY_CONFIRMED_EXTENSION
                || (text.takesNamesFromHeader()
                        && content.sibling(TargetDirectory.CREATE_TABLE_FILE).isPresent());
    }

    private void parse(ParsedRows.Parser parser, FileContent content, ExpectedColumns expected, Reading reading)
            throws IOException {
        RewindingStream in = new RewindingStream(content);
        ValueFormat forFile =
                values.forFile((format, isEnough) -> lookAhead(in, parser, content, expected, format, isEnough));
        try (in;
                ParsedRows rows = parser.open(in, expected, forFile)) {
            reading.take(rows);
        } catch (UncheckedIOException failure) {
            throw requireNonNull(failure.getCause());
        }
    }

    private static void lookAhead(
            RewindingStream main,
            ParsedRows.Parser parser,
            FileContent content,
            ExpectedColumns expected,
            ValueFormat format,
            BooleanSupplier isEnough) {
        try {
            main.suspend();
            try (InputStream in = new RewindingStream(content);
                    ParsedRows rows = parser.open(in, expected, format)) {
                rows.observe(expected, isEnough);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void take(FileRows rows, Reading reading) throws IOException {
        int columns = rows.fields().size();
        if (columns > FileRows.MOST_COLUMNS) {
            throw ErrorCode.LIMIT_EXCEEDED.refused(
                    "It has %s columns, past the limit of %s. Check Field Separator, or leave columns out.",
                    columns, FileRows.MOST_COLUMNS);
        }
        if (columns > 0 || changes == ChangeFormat.DEBEZIUM) {
            reading.take(rows);
        }
    }

    private static RefusedException notText(IOException cause) {
        return ErrorCode.UNREADABLE_FILE.refused(
                cause,
                "It is not text in the Character Set that is set, by default UTF-8. Set that, such as to windows-1252 or UTF-16;"
                        + " or save the file as CSV in UTF-8.");
    }

    /** Text may begin like any other format, so the first bytes only explain a refusal. */
    private RefusedException withHint(RefusedException refused, String start, Choice format) {
        String remedy = choice == Choice.BY_CONFIRMED_EXTENSION ? "end its name in .%2$s." : "set File Format to %s.";
        String hint =
                switch (start) {
                    case "PAR1" ->
                        format == Choice.PARQUET ? null : "It is Parquet, so " + remedy.formatted("Parquet", "parquet");
                    // zip, xz, 7z, lzop, and the lz4 command
                    case "PK\003\004", "\3757zX", "7z\274\257", "\211LZO", "\004\"M\030" -> PACKED;
                    case "SEQ\006" -> "It is a sequence file. Read the files through a Hive table.";
                    case "Obj\001" ->
                        format == Choice.TEXT ? "It is Avro, so " + remedy.formatted("Avro", "avro") : null;
                    default ->
                        format == Choice.TEXT && start.startsWith("ORC")
                                ? "It seems to be ORC. If so, " + remedy.formatted("ORC", "orc")
                                : null;
                };
        return hint == null
                ? refused
                : refused.code().refused(refused, "%s As it was read: %s", hint, refused.getMessage());
    }

    private static String start(FileContent content) throws IOException {
        try (InputStream in = content.open()) {
            return new String(in.readNBytes(4), ISO_8859_1);
        }
    }

    /** Tells whether a name is the one that a packing program gives to another. */
    public static boolean isPacked(String name, String plainName) {
        return name.startsWith(plainName + ".")
                && Compression.ofExtension(name.substring(plainName.length() + 1))
                        .isPresent();
    }
}

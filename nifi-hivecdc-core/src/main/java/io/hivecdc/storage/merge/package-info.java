/** Writes new ORC files from the stripes and rows of stored ones. */
@NullMarked
package io.hivecdc.storage.merge;

import org.jspecify.annotations.NullMarked;

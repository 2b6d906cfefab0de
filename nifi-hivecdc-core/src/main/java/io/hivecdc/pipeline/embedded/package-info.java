/** The embedded merge: compactions and comparisons of versions that need no Hive job. */
@NullMarked
package io.hivecdc.pipeline.embedded;

import org.jspecify.annotations.NullMarked;

/** Runs the benchmark's peers in a JVM of their own. */
@NullMarked
package io.hivecdc.peers;

import org.jspecify.annotations.NullMarked;

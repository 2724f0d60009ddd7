// Package exectest holds the tests that run the back end's code in the emulator. The same programs go
// through llc too, which shows that the emulator and the expected values are right.
package exectest

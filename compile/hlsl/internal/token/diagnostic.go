package token

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// Severity is how serious a diagnostic is.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Diagnostic is a message about a place in the source. Notes follow the diagnostic that they explain.
type Diagnostic struct {
	Severity     Severity
	At           source.Error // its Line is 0 if the message is about the whole file
	IncludedFrom []string     // "file:line" of each #include that leads there, the outermost first
}

// Diagnostics are the messages of one compilation, in order.
type Diagnostics []Diagnostic

// Error returns the messages in clang's layout, safe for a terminal.
func (list Diagnostics) Error() string {
	var out strings.Builder
	var chain []string
	for _, d := range list {
		if d.Severity != Note && !slices.Equal(d.IncludedFrom, chain) {
			chain = d.IncludedFrom
			for _, from := range chain {
				fmt.Fprintf(&out, "In file included from %s:\n", source.Printable(from))
			}
		}
		place, excerpt := d.At.File, ""
		if d.At.Line > 0 {
			place, excerpt = d.At.Position(), d.At.Excerpt()
		}
		fmt.Fprintf(&out, "%s: %s: %s\n%s", source.Printable(place), d.Severity, source.Printable(d.At.Msg), excerpt)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// Bounds on the output for one compilation.
const (
	maxErrors   = 20
	maxWarnings = 100
	maxNotes    = 8 // of each kind, for one diagnostic
)

// Log collects diagnostics.
type Log struct {
	Diagnostics Diagnostics
	Errors      int

	// Context holds notes for every error, such as which template is being instantiated.
	Context []Reason

	Silenced         []string // groups of warnings
	NoWarnings       bool
	WarningsAsErrors bool

	warnings int
	trials   int  // depth of Try
	dropped  bool // the last diagnostic was left out, so its notes are too
}

// Reason says why the code at hand is being compiled.
type Reason struct {
	Pos  Pos
	Text string
}

// abort is the panic that ends a compilation early.
type abort struct{}

// Run calls the phases of a compilation, which Fatalf may end early.
func (u *Unit) Run(phases func()) {
	defer func() {
		if r := recover(); r != nil && r != (abort{}) {
			panic(r)
		}
	}()
	phases()
}

// Try reports whether f logs no error, and leaves no trace of those that it does.
func (u *Unit) Try(f func()) bool {
	before := u.Errors
	u.trials++
	f()
	u.trials--
	ok := u.Errors == before
	u.Errors = before
	return ok
}

// Trying reports whether errors are being dropped for Try.
func (u *Unit) Trying() bool { return u.trials > 0 }

// Aloud runs f outside any Try, for work that is done only once, so that its errors are not lost.
func (u *Unit) Aloud(f func()) {
	trials := u.trials
	u.trials = 0
	f()
	u.trials = trials
}

// Failed reports whether any error has been logged.
func (u *Unit) Failed() bool {
	return slices.ContainsFunc(u.Diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// Errorf logs an error.
func (u *Unit) Errorf(pos Pos, format string, args ...any) {
	u.Errors++
	if u.dropped = u.trials > 0; u.dropped {
		return
	}
	if u.Errors > maxErrors {
		u.Fatalf(0, "too many errors; stopping now")
	}
	u.Diagnostics = append(u.Diagnostics, u.describe(Error, pos, fmt.Sprintf(format, args...))...)
	for _, reason := range slices.Backward(u.Context[max(len(u.Context)-maxNotes, 0):]) {
		u.Notef(reason.Pos, "%s", reason.Text)
	}
}

// Fatalf logs an error and ends the compilation.
func (u *Unit) Fatalf(pos Pos, format string, args ...any) {
	u.Errors++
	u.Diagnostics = append(u.Diagnostics, u.describe(Error, pos, fmt.Sprintf(format, args...))...)
	panic(abort{})
}

// Limit ends the compilation if n is past a limit.
func (u *Unit) Limit(pos Pos, limit container.Limit, n int) {
	if err := limit.Check(n); err != nil {
		u.Fatalf(pos, "%v", err)
	}
}

// Warnf logs a warning of the group that clang would name.
func (u *Unit) Warnf(pos Pos, group, format string, args ...any) {
	u.dropped = u.NoWarnings || u.trials > 0 || u.warnings == maxWarnings || slices.Contains(u.Silenced, group)
	if u.dropped {
		return
	}
	format += " [-W" + group + "]"
	if u.WarningsAsErrors {
		u.Errorf(pos, format, args...)
		return
	}
	u.warnings++
	u.Diagnostics = append(u.Diagnostics, u.describe(Warning, pos, fmt.Sprintf(format, args...))...)
}

// Notef adds a note to the last error or warning.
func (u *Unit) Notef(pos Pos, format string, args ...any) {
	if !u.dropped && pos != 0 {
		u.Diagnostics = append(u.Diagnostics, u.diagnostic(Note, pos, fmt.Sprintf(format, args...)))
	}
}

// ErrorAt lets later phases report an error in the source.
func (u *Unit) ErrorAt(pos Pos, msg string) error { return u.describe(Error, pos, msg) }

// describe returns a diagnostic, and a note for each macro that its token came through.
func (u *Unit) describe(severity Severity, pos Pos, msg string) Diagnostics {
	list := Diagnostics{u.diagnostic(severity, pos, msg)}
	for pos < 0 && len(list) <= maxNotes {
		use, spelled := u.unexpand(pos)
		list = append(list, u.diagnostic(Note, spelled, "expanded from macro '"+u.Text(use.Name)+"'"))
		pos = use.site
	}
	slices.Reverse(list[1:])
	return list
}

func (u *Unit) diagnostic(severity Severity, pos Pos, msg string) Diagnostic {
	if pos == 0 {
		return Diagnostic{Severity: severity, At: source.Error{File: u.Name, Msg: msg}}
	}
	file, offset := u.Locate(pos)
	d := Diagnostic{Severity: severity, At: *source.Errorf("", file.Text, offset, "%s", msg)}
	d.At.File, d.At.Line = file.Line(offset)
	for file.IncludedAt != 0 {
		file, offset = u.Locate(file.IncludedAt)
		name, line := file.Line(offset)
		d.IncludedFrom = slices.Insert(d.IncludedFrom, 0, fmt.Sprintf("%s:%d", name, line))
	}
	return d
}

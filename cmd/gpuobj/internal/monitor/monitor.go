// Package monitor, once imported, keeps the Go runtime's monitor thread from interrupting a job on Linux.
//
// That thread wakes some forty times in a process's first milliseconds, with nothing to do. Where it shares
// a core with the job, as in a parallel build, each time takes the core away. As a batch thread it waits for its turn.
//
// The work is done by init, and the package imports next to nothing, so that it comes before most of start-up.
package monitor

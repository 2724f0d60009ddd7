package monitor

import (
	"syscall"
	"unsafe"
)

// Scheduling policies.
const normal, batch = 0, 3

func init() {
	// Any other policy is the user's choice.
	if thread, ok := firstThread(); ok && policy(thread) == normal {
		var priority int32
		_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_SETSCHEDULER, uintptr(thread), batch, uintptr(unsafe.Pointer(&priority)))
	}
}

// firstThread returns the first that the process started, which is the monitor.
// Its id follows soon after the process's own, and reading /proc would cost half of the gain.
func firstThread() (id int, ok bool) {
	const reach = 64
	process := syscall.Getpid()
	for id = process + 1; id <= process+reach; id++ {
		if syscall.Tgkill(process, id, 0) == nil { // signal 0 only asks whether the thread is ours
			return id, true
		}
	}
	return 0, false
}

func policy(thread int) int {
	policy, _, _ := syscall.RawSyscall(syscall.SYS_SCHED_GETSCHEDULER, uintptr(thread), 0, 0)
	return int(policy)
}

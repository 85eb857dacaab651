//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// allowed is what the Go runtime, and the C library's threads in a binary with cgo, need to compute.
var allowed = []uint32{
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_PREAD64, unix.SYS_CLOSE, unix.SYS_EPOLL_PWAIT, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
	unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_BRK,
	unix.SYS_FUTEX, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_GETPID, unix.SYS_GETTID,
	unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_GETTIMEOFDAY, unix.SYS_GETRANDOM,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
	unix.SYS_RSEQ, unix.SYS_SET_ROBUST_LIST,
}

// Offsets in the kernel's seccomp_data.
const (
	callAt          = 0
	architectureAt  = 4
	firstArgumentAt = 16
)

// filterCalls makes every other system call fail as unknown, on all threads. That kills nothing if
// a later runtime tries a new call, and makes the C library fall back from clone3 to clone.
func filterCalls() {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	// test skips so many instructions if it holds, or so many if not.
	test := func(how uint16, operand uint32, holds, fails uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | how | unix.BPF_K, K: operand, Jt: holds, Jf: fails}
	}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
	refuse := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	architecture := uint32(unix.AUDIT_ARCH_X86_64)
	if runtime.GOARCH == "arm64" {
		architecture = unix.AUDIT_ARCH_AARCH64
	}

	filter := []unix.SockFilter{load(architectureAt), test(unix.BPF_JEQ, architecture, 1, 0), refuse, load(callAt)}
	for _, call := range allowed {
		filter = append(filter, test(unix.BPF_JEQ, call, 0, 1), allow)
	}
	filter = append(filter,
		// Threads, but no processes.
		test(unix.BPF_JEQ, unix.SYS_CLONE, 0, 4), load(firstArgumentAt), test(unix.BPF_JSET, unix.CLONE_THREAD, 0, 1), allow, refuse,
		// Signals, but only to itself.
		test(unix.BPF_JEQ, unix.SYS_TGKILL, 0, 3), load(firstArgumentAt), test(unix.BPF_JEQ, uint32(os.Getpid()), 0, 1), allow, refuse,
	)
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, _ = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
}

package gymnasium

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// newPipe returns a pipe that Go's poller does not watch. It would wake a thread at each write to one from [os.Pipe].
func newPipe() (r, w *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

// A sender passes requests to a child.
//
// Waking a process on an idle CPU can cost ten steps of a quick environment. So while steps are quick, the child is
// confined to the CPU of the thread that sends them, and the two take turns. The kernel is free to move the thread,
// and the child follows.
type sender struct {
	pid      int
	quick    bool // the last reply came soon
	confined bool
	cpu      uint32      // to which it is confined
	allowed  unix.CPUSet // before it was confined
}

// send writes a request, and waits a moment for the reply to begin.
//
// It does both without telling Go's scheduler. That would take the thread's processor away during each step, and
// keep a monitor thread waking every 20 µs to do so. No call can hold up the scheduler: the pipe is empty, and
// a signal to yield ends the wait.
func (s *sender) send(request []byte, requests, replies *os.File) error {
	const (
		leastCapacity = 4096 // of a pipe
		quickReply    = 200 * time.Microsecond
		longestWait   = 10 * time.Millisecond
	)
	if s.quick || request[0] == joinLetter { // a batch takes longer, but has quick steps
		s.confine()
	} else if s.confined {
		s.confined = unix.SchedSetaffinity(s.pid, &s.allowed) != nil
	}
	s.quick = false
	if len(request) > leastCapacity {
		_, err := requests.Write(request)
		return err
	}
	began := time.Now()
	_, _, errno := unix.RawSyscall(unix.SYS_WRITE,
		requests.Fd(), uintptr(unsafe.Pointer(&request[0])), uintptr(len(request)))
	if errno != 0 {
		return errno
	}
	if s.confined && !readable(replies, 0) {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // a thread that slept would wake on another CPU
	}
	readable(replies, longestWait) // however the wait ends, an ordinary read follows
	s.quick = time.Since(began) < quickReply
	return nil
}

// confine keeps the child on this thread's CPU. A failure costs only time.
func (s *sender) confine() {
	var cpu uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0)
	if s.confined && cpu == s.cpu || !s.confined && unix.SchedGetaffinity(s.pid, &s.allowed) != nil {
		return
	}
	var only unix.CPUSet
	only.Set(int(cpu))
	_ = unix.SchedSetaffinity(s.pid, &only)
	s.confined = true
	s.cpu = cpu
}

func readable(f *os.File, wait time.Duration) bool {
	poll := unix.PollFd{Fd: int32(f.Fd()), Events: unix.POLLIN}
	timeout := unix.NsecToTimespec(wait.Nanoseconds())
	ready, _, _ := unix.RawSyscall6(unix.SYS_PPOLL,
		uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return ready == 1
}

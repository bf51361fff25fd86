package gymnasium

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/internal/xslices"
)

// The child's side of the exchange, which its main script describes.
var (
	//go:embed child/main.py
	mainScript string
	//go:embed child/evocog_batch.py
	batchModule string
	//go:embed child/evocog_spaces.py
	spacesModule string
)

// The variables of the process's environment that say how Python is run. No file of settings can.
const (
	PythonVariable  = "EVOCOG_PYTHON"
	timeoutVariable = "EVOCOG_PYTHON_TIMEOUT"
)

// ErrNoPython is wrapped by the error for a Python that cannot be started, or has no Gymnasium.
var ErrNoPython = errors.New("set " + PythonVariable + " to a Python, 3.10 or later, that has gymnasium installed")

// The letters that begin requests.
const (
	describeLetter = 'D'
	resetLetter    = 'R'
	stepLetter     = 'S'
	joinLetter     = 'J'
)

const (
	greeting       = "evocog gymnasium\n"
	defaultTimeout = 60 // seconds
	maxReply       = 1 << 28
)

// A child is a Python process that holds copies of an environment.
type child struct {
	argument string
	sender   sender
	requests *os.File
	replies  *os.File
	reader   *bufio.Reader
	reply    []byte

	kill    func()
	ended   chan struct{} // once it is closed, exit and printed may be read
	exit    error
	printed tail

	timeout  int64        // in seconds
	patience atomic.Int64 // seconds that are left for the present reply, or 0 if none is due
	hung     atomic.Bool
}

// startChild returns once the environment that the argument names has been made.
func startChild(argument string) (*child, error) {
	timeout, err := strconv.ParseInt(cmp.Or(os.Getenv(timeoutVariable), strconv.Itoa(defaultTimeout)), 10, 32)
	if err != nil || timeout < 1 {
		return nil, fault.Inputf("%s: want a whole number of seconds above 0", timeoutVariable)
	}
	c := &child{argument: argument, ended: make(chan struct{})}
	c.timeout = max(timeout, defaultTimeout) // imports can be slow
	if err := c.start(); err != nil {
		return nil, fault.Inputf("%w; %w", err, ErrNoPython)
	}
	go c.watch()
	c.patience.Store(c.timeout + 1)
	if err := c.awaitGreeting(); err != nil {
		return nil, fault.Inputf("%w; %w", err, ErrNoPython)
	}
	if _, err := c.ask(nil); err != nil {
		if strings.Contains(err.Error(), "cannot import gymnasium") {
			return nil, fault.Inputf("%w; %w", err, ErrNoPython)
		}
		return nil, err
	}
	c.timeout = timeout
	return c, nil
}

func (c *child) start() error {
	// The source comes through the environment, so that lists of processes stay readable.
	cmd := exec.Command(interpreter(), "-c", "import os; exec(os.environ.pop('EVOCOG_CHILD'))", c.argument)
	cmd.Env = slices.Concat(
		[]string{"OMP_NUM_THREADS=1", "PYTHONHASHSEED=0"}, // unless the user has set them
		os.Environ(),
		[]string{"PYTHONSAFEPATH=1"},
		[]string{"EVOCOG_CHILD=" + mainScript, "EVOCOG_BATCH=" + batchModule, "EVOCOG_SPACES=" + spacesModule})
	stdin, requests, err := newPipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	replies, stdout, err := newPipe()
	if err != nil {
		return errors.Join(err, requests.Close())
	}
	defer stdout.Close()
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = &c.printed
	cmd.WaitDelay = time.Second
	if c.kill, err = startInGroup(cmd); err != nil {
		return errors.Join(err, requests.Close(), replies.Close())
	}
	c.sender.pid = cmd.Process.Pid
	c.requests = requests
	c.replies = replies
	c.reader = bufio.NewReaderSize(replies, 1<<16)
	go func() {
		c.exit = cmd.Wait()
		c.kill()
		close(c.ended)
	}()
	return nil
}

// interpreter returns the Python that the user chose, or else that of the environment into
// which pip installed this program, or else the one on the PATH.
func interpreter() string {
	if chosen := os.Getenv(PythonVariable); chosen != "" {
		return chosen
	}
	program, _ := os.Executable()
	program, _ = filepath.EvalSymlinks(program)
	folder, name := filepath.Split(program)
	if strings.TrimSuffix(name, ".exe") != "evocog" { // such as a copy in a results folder
		return defaultPython
	}
	for _, mark := range []string{"pyvenv.cfg", "conda-meta"} {
		_, errMark := os.Stat(filepath.Join(folder, "..", mark))
		python, err := exec.LookPath(filepath.Join(folder, defaultPython))
		if errMark == nil && err == nil {
			return python
		}
	}
	return defaultPython
}

// watch kills a child that hangs. It counts ticks, not the clock, so that a suspended run can go on.
func (c *child) watch() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-c.ended:
			return
		case <-ticker.C:
		}
		left := c.patience.Load()
		if left > 0 && c.patience.CompareAndSwap(left, left-1) && left == 1 {
			c.hung.Store(true)
			c.kill()
		}
	}
}

// awaitGreeting passes over whatever is printed as Python starts.
func (c *child) awaitGreeting() error {
	for {
		line, err := c.reader.ReadString('\n')
		if err != nil {
			return c.lost()
		}
		if line == greeting {
			return nil
		}
	}
}

// ask returns the reply to a request, which is valid until the next. After an error the child is gone.
func (c *child) ask(request []byte) ([]byte, error) {
	c.patience.Store(c.timeout + 1) // the first tick may come at once
	defer c.patience.Store(0)
	if len(request) > 0 {
		if err := c.sender.send(request, c.requests, c.replies); err != nil {
			return nil, c.lost()
		}
	}
	var header [5]byte
	if _, err := io.ReadFull(c.reader, header[:]); err != nil {
		return nil, c.lost()
	}
	length := int(binary.LittleEndian.Uint32(header[1:]))
	if header[0] > 1 || length > maxReply {
		c.close()
		return nil, errGarbled
	}
	c.reply = xslices.Resize(c.reply, length)
	if _, err := io.ReadFull(c.reader, c.reply); err != nil {
		return nil, c.lost()
	}
	if header[0] == 1 {
		c.close()
		return nil, fault.Inputf("%s", c.reply)
	}
	return c.reply, nil
}

var errGarbled = errors.New("the environment wrote into the pipe between Python and evocog")

// lost explains why no reply came.
func (c *child) lost() error {
	c.close()
	what := fmt.Sprintf("its Python process ended (%v)", cmp.Or(c.exit, errors.New("exit status 0")))
	if c.hung.Load() {
		what = fmt.Sprintf("it gave no answer for %d s, and was stopped; if it is only slow, set %s to more seconds",
			c.timeout, timeoutVariable)
	}
	if printed := strings.TrimSpace(string(c.printed)); printed != "" {
		what += "\nThe last that it printed:\n" + strings.ToValidUTF8(printed, "")
	}
	return errors.New(what)
}

// close gives the environment a moment to close itself, and returns when the child is gone.
func (c *child) close() {
	_ = c.requests.Close()
	select {
	case <-c.ended:
	case <-time.After(2 * time.Second):
		c.kill()
		<-c.ended
	}
	_ = c.replies.Close()
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1000
	*t = append(*t, p...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-kept))
	return len(p), nil
}

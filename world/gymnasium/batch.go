package gymnasium

import (
	"encoding/binary"
	"errors"
	"iter"

	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// A batch begins another life whenever fewer trials than this are in play.
const enoughTrials = 32

var (
	errStopped    = errors.New("the batch was stopped")
	errUnfinished = errors.New("a life was left unfinished")
)

// A batch plays the lives of several jobs in one child, so that one round trip steps them all.
type batch struct {
	*World
	trials []int
	job    func(in world.Instance, i int) error

	// The instances whose jobs wait. The child has the trials of those that step in the same order.
	stepping, resetting []*batchInstance

	playing int // trials, of the instances that step
	actions []byte
	request []byte
	reply   []byte // what is not yet read
}

// A batchInstance belongs to a job, which is a coroutine.
type batchInstance struct {
	life
	batch  *batch
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
	err    error // of the job, once it has returned
}

// interleave runs the jobs until they are done or one fails.
func (w *World) interleave(trials []int, n int, job func(in world.Instance, i int) error) error {
	c, err := w.children.borrow(w.argument)
	if err != nil {
		return err
	}
	b := &batch{World: w, trials: trials, job: job}
	var asked []*batchInstance
	defer func() {
		for _, list := range [][]*batchInstance{asked, b.stepping, b.resetting} {
			for _, in := range list {
				in.stop()
			}
		}
		if c != nil {
			w.children.giveBack(c)
		}
	}()
	for next := 0; ; {
		for ; next < n && b.playing+len(b.resetting)*len(trials) < enoughTrials; next++ {
			if err := b.start(next).advance(); err != nil {
				return err
			}
		}
		asked = b.compose(asked[:0])
		if len(asked) == 0 {
			return nil
		}
		if b.reply, err = c.ask(b.request); err != nil {
			c = nil
			return err
		}
		for _, in := range asked {
			if err := in.advance(); err != nil {
				return err
			}
		}
		if len(b.reply) > 0 {
			return errGarbled
		}
	}
}

func (b *batch) start(i int) *batchInstance {
	in := &batchInstance{life: b.newLife(b.trials), batch: b}
	in.resume, in.stop = iter.Pull(func(yield func(struct{}) bool) {
		in.yield = yield
		in.err = b.job(in, i)
		if in.err == nil && in.playing > 0 {
			in.err = errUnfinished
		}
	})
	return in
}

// compose writes the next request, and appends to a list the instances that it is for, in the order of the reply.
func (b *batch) compose(asked []*batchInstance) []*batchInstance {
	admitted := 0
	for admitted < len(b.resetting) && b.playing+admitted*len(b.trials) < enoughTrials {
		admitted++
	}
	b.request = binary.LittleEndian.AppendUint32(append(b.request[:0], joinLetter), uint32(admitted*len(b.trials)))
	for _, in := range b.resetting[:admitted] {
		b.request = in.appendSeeds(b.request)
	}
	b.request = binary.LittleEndian.AppendUint32(b.request, uint32(b.playing))
	b.request = append(b.request, b.actions...)

	asked = append(asked, b.stepping...)
	asked = append(asked, b.resetting[:admitted]...)
	b.resetting = b.resetting[admitted:]
	b.stepping = b.stepping[:0]
	b.actions = b.actions[:0]
	b.playing = 0
	return asked
}

// advance runs the job until it waits again or returns.
func (in *batchInstance) advance() error {
	in.resume()
	return in.err
}

func (in *batchInstance) Reset(key random.Key, f *world.Frame) error {
	if in.playing > 0 {
		return errUnfinished
	}
	in.begin(key, f)
	in.batch.resetting = append(in.batch.resetting, in)
	return in.await(f)
}

func (in *batchInstance) Step(f *world.Frame) error {
	if in.playing == 0 {
		return nil
	}
	b := in.batch
	b.actions = in.act(b.actions, f)
	b.playing += in.playing
	b.stepping = append(b.stepping, in)
	return in.await(f)
}

// await lets the other jobs run until the reply has come, and puts this one's part into the frame.
func (in *batchInstance) await(f *world.Frame) (err error) {
	if !in.yield(struct{}{}) {
		return errStopped
	}
	in.batch.reply, err = in.read(in.batch.reply, f)
	return err
}

func (*batchInstance) Close() error { return nil }

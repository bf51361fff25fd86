package gymnasium

import (
	"encoding/binary"
	"fmt"

	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// A loneInstance has a child to itself for each life.
type loneInstance struct {
	life
	child   *child // borrowed from a Reset until every trial is done
	request []byte
}

// Open implements [world.Env].
func (w *World) Open(trials []int) (world.Instance, error) {
	return &loneInstance{life: w.newLife(trials)}, nil
}

func (in *loneInstance) Reset(key random.Key, f *world.Frame) error {
	in.release()
	var err error
	if in.child, err = in.children.borrow(in.argument); err != nil {
		return in.cite(err)
	}
	in.begin(key, f)
	in.request = binary.LittleEndian.AppendUint32(append(in.request[:0], resetLetter), uint32(len(in.trials)))
	in.request = in.appendSeeds(in.request)
	return in.exchange(f)
}

func (in *loneInstance) Step(f *world.Frame) error {
	if in.child == nil {
		return nil // every trial is done
	}
	in.request = in.act(append(in.request[:0], stepLetter), f)
	return in.exchange(f)
}

// exchange sends the request, and puts the reply into the frame.
func (in *loneInstance) exchange(f *world.Frame) error {
	reply, err := in.child.ask(in.request)
	if err != nil {
		in.child = nil
		return fmt.Errorf("%s, %s: %w", in.config.ID, in.when(), err)
	}
	reply, err = in.read(reply, f)
	if err != nil {
		return err
	}
	if len(reply) > 0 {
		return in.cite(errGarbled)
	}
	if in.playing == 0 {
		in.release()
	}
	return nil
}

func (in *loneInstance) release() {
	if in.child != nil {
		in.children.giveBack(in.child)
		in.child = nil
	}
}

func (in *loneInstance) Close() error {
	in.release()
	return nil
}

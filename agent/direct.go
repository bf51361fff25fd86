package agent

import (
	"errors"
	"math/bits"
	"slices"

	"evocog.example/evocog/brain"
	"evocog.example/evocog/internal/fault"
	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// direct is the back end for any world. It steps an instance, and passes every node as a real number.
type direct struct {
	*subject
	now      Moment
	values   brain.ValueRunner // the subject's runner, or bits
	bits     bitRunner
	episodes []int     // by trial: the one that the brain is in
	scores   []float64 // by trial
	recorder *directRecorder
	lent     world.Instance // unless nil, it is played in place of one from the task
}

func newDirect(s *subject) *direct {
	d := &direct{subject: s, bits: bitRunner{subject: s}}
	d.recorder = &directRecorder{direct: d}
	return d
}

// play returns the scores of one life, from 0 to 1. Those of trials that the observer cut short are 0.
func (d *direct) play(life random.Key, observer Observer) ([]float64, error) {
	if d.lent != nil {
		return d.playIn(d.lent, life, observer)
	}
	instance, err := d.task.instances.get()
	if err != nil {
		return nil, err
	}
	scores, err := d.playIn(instance, life, observer)
	if err != nil {
		return nil, errors.Join(err, instance.Close())
	}
	d.task.instances.put(instance)
	return scores, nil
}

func (d *direct) playIn(instance world.Instance, life random.Key, observer Observer) ([]float64, error) {
	d.prepare(instance)
	if err := d.stepThrough(life, observer); err != nil && !errors.Is(err, ErrStop) {
		return nil, err
	}
	return d.scores, d.scale()
}

func (d *direct) prepare(instance world.Instance) {
	if d.now.Frame == nil {
		d.now.Frame = d.task.Spec.NewFrame(d.task.Trials())
		d.episodes = make([]int, d.task.Trials())
		d.scores = make([]float64, d.task.Trials())
	}
	if nodes := d.now.Nodes; nodes == nil || len(nodes.Data) != d.shape.Nodes()*nodes.Stride {
		d.now.Nodes = brain.NewValues(d.shape.Nodes(), d.task.lanes())
	}
	clear(d.now.Nodes.Data)
	clear(d.episodes)
	d.values = &d.bits
	if valued, ok := d.runner.(brain.ValueRunner); ok {
		d.values = valued
	}
	d.now.World = instance
	d.now.Runner = d.runner
	d.now.off = d.values.Off()
}

func (d *direct) stepThrough(life random.Key, observer Observer) error {
	now := &d.now
	draw := life.At(worldChance)
	if d.draw != nil {
		draw = *d.draw
	}
	if err := now.World.Reset(draw, now.Frame); err != nil {
		return err
	}
	d.values.Reset(life.At(brainChance))
	d.noise.reset(life)
	steps := d.task.Spec.Steps()
	for now.Step = 0; ; now.Step++ {
		d.sense()
		d.hold()
		if err := now.show(observer.Before); err != nil {
			return err
		}
		unfinished := slices.Index(now.Frame.Done, false)
		if unfinished < 0 {
			return nil
		}
		if now.Step == steps {
			return fault.Inputf("the world did not end trial %d within its steps", unfinished)
		}
		d.values.StepValues(now.Nodes)
		d.hold()
		if err := now.show(observer.After); err != nil {
			return err
		}
		d.act()
		if err := now.World.Step(now.Frame); err != nil {
			return err
		}
		d.beginEpisodes()
	}
}

func (d *direct) hold() {
	for _, hold := range d.held {
		d.now.Nodes.Fill(hold.Node, hold.Value)
	}
}

// sense sets the brain's sensors from the world's.
func (d *direct) sense() {
	var wrong []uint64
	if d.task.Noise > 0 {
		wrong = d.noise.inStep(d.now.Step)
	}
	words := len(wrong) / d.shape.Sensors
	off := d.now.off
	for s, channel := range d.task.Spec.Sensors {
		row := d.now.Nodes.Row(s)
		copy(row, d.now.Frame.Sensors[s])
		addNoise(row, channel, wrong[s*words:][:words])
		if channel.Real || off == 0 {
			continue
		}
		for lane, bit := range row {
			row[lane] = off + float32(bit*(1-off))
		}
	}
}

// addNoise makes a sensor read wrong in the lanes of a plane: a bit is flipped, and a real number is lost, as 0.
func addNoise(row []float32, channel world.Channel, plane []uint64) {
	for i, wrong := range plane {
		for ; wrong != 0; wrong &= wrong - 1 {
			switch lane := 64*i + bits.TrailingZeros64(wrong); {
			case lane >= len(row):
			case channel.Real:
				row[lane] = 0
			default:
				row[lane] = 1 - row[lane]
			}
		}
	}
}

// act sets the world's motors from the brain's.
func (d *direct) act() {
	off := d.now.off
	middle := (off + 1) / 2
	for m, channel := range d.task.Spec.Motors {
		row := d.now.Nodes.Row(d.shape.FirstMotor() + m)
		motor := d.now.Frame.Motors[m][:len(row)]
		switch {
		case !channel.Real:
			for lane, value := range row {
				motor[lane] = float32(bit(value > middle))
			}
		case off == 0:
			copy(motor, row)
		default:
			for lane, value := range row {
				motor[lane] = max(0, min(1, (value-off)/(1-off)))
			}
		}
	}
}

func bit(on bool) int32 {
	if on {
		return 1
	}
	return 0
}

// beginEpisodes clears the activity of the brains whose trials have gone on to another episode.
func (d *direct) beginEpisodes() {
	spec := d.task.Spec
	if spec.Episodes == 1 || spec.KeepActivity {
		return
	}
	for trial, episode := range d.now.Frame.Episode {
		if episode == d.episodes[trial] || d.now.Frame.Done[trial] {
			continue
		}
		d.episodes[trial] = episode
		for lane := trial * spec.Agents; lane < (trial+1)*spec.Agents; lane++ {
			for node := d.shape.Sensors; node < d.shape.Nodes(); node++ {
				d.now.Nodes.Row(node)[lane] = 0
			}
			if runner, ok := d.values.(brain.EpisodeRunner); ok {
				runner.NextEpisode(lane)
			}
		}
	}
}

// scale turns the world's scores into shares of their range.
func (d *direct) scale() error {
	const slack = 1e-9 // for sums such as ten tenths
	low, high := d.task.Spec.LowestScore, d.task.Spec.HighestScore
	clear(d.scores)
	for trial, score := range d.now.Frame.Score {
		if !d.now.Frame.Done[trial] {
			continue
		}
		share := (score - low) / (high - low)
		if !(-slack <= share && share <= 1+slack) {
			return fault.Inputf("trial %d scored %g, but the world's scores lie from %g to %g",
				d.task.instances.trials[trial], score, low, high)
		}
		d.scores[trial] = max(0, min(1, share))
	}
	return nil
}

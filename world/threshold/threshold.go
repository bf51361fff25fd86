// Package threshold turns the real sensors of a world into sensors that are on or off, for brains of bits.
package threshold

import (
	"cmp"
	"fmt"

	"evocog.example/evocog/random"
	"evocog.example/evocog/world"
)

// RealSensors returns the places of a world's real sensors among all its sensors.
func RealSensors(spec *world.Spec) (places []int) {
	for i, sensor := range spec.Sensors {
		if sensor.Real {
			places = append(places, i)
		}
	}
	return places
}

// Wrap returns w with each real sensor replaced by one sensor for each of its thresholds, which is on
// while the reading is above that. There must be a list of thresholds for each real sensor.
func Wrap(w world.Env, thresholds [][]float64) world.Env {
	inner := w.Spec()
	e := &env{inner: w, spec: *inner}
	e.spec.Sensors = nil
	e.spec.Legend.Sensors = nil
	titles := inner.Titles(0)
	for i, sensor := range inner.Sensors {
		if !sensor.Real {
			e.add(comparison{i, 0.5}, sensor.Name, titles[i])
			continue
		}
		name := cmp.Or(sensor.Name, fmt.Sprint("s", i))
		for level, threshold := range thresholds[0] {
			title := fmt.Sprintf("%s > %g", cmp.Or(titles[i], name), threshold)
			e.add(comparison{i, float32(threshold)}, fmt.Sprint(name, "_", level+1), title)
		}
		thresholds = thresholds[1:]
	}
	return e
}

type env struct {
	inner       world.Env
	spec        world.Spec
	comparisons []comparison // by sensor
}

type comparison struct {
	sensor    int // of the inner world
	threshold float32
}

func (e *env) add(c comparison, name, title string) {
	e.comparisons = append(e.comparisons, c)
	e.spec.Sensors = append(e.spec.Sensors, world.Channel{Name: name})
	e.spec.Legend.Sensors = append(e.spec.Legend.Sensors, title)
}

func (e *env) Spec() *world.Spec { return &e.spec }

func (e *env) Open(trials []int) (world.Instance, error) {
	inner, err := e.inner.Open(trials)
	if err != nil {
		return nil, err
	}
	return e.wrap(inner, len(trials)), nil
}

func (e *env) wrap(inner world.Instance, trials int) world.Instance {
	readings := e.inner.Spec().NewFrame(trials).Sensors
	return &instance{Instance: inner, comparisons: e.comparisons, readings: readings}
}

func (e *env) Interleaves() bool { return world.Interleaves(e.inner) }

func (e *env) Interleave(trials []int, n int, job func(world.Instance, int) error) bool {
	inner, ok := e.inner.(world.Interleaver)
	return ok && inner.Interleave(trials, n, func(in world.Instance, i int) error {
		return job(e.wrap(in, len(trials)), i)
	})
}

type instance struct {
	world.Instance
	comparisons []comparison
	readings    [][]float32
	frame       world.Frame // the brain's, with the readings for its sensors
}

func (in *instance) Reset(key random.Key, f *world.Frame) error {
	in.frame = *f
	in.frame.Sensors = in.readings
	err := in.Instance.Reset(key, &in.frame)
	in.compare(f)
	return err
}

func (in *instance) Step(f *world.Frame) error {
	err := in.Instance.Step(&in.frame)
	in.compare(f)
	return err
}

func (in *instance) compare(f *world.Frame) {
	for s, c := range in.comparisons {
		readings := in.readings[c.sensor]
		bits := f.Sensors[s][:len(readings)]
		for lane, reading := range readings {
			var on int32 // a whole number spares a branch
			if reading > c.threshold {
				on = 1
			}
			bits[lane] = float32(on)
		}
	}
}

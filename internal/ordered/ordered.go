// Package ordered writes JSON objects whose keys keep their order.
package ordered

import (
	"bytes"
	"encoding/json"
	"math"
)

// An Object is a list of members. A nil one is null.
type Object []Member

// A Member is a key with its value.
type Member struct {
	key    string
	encode func() ([]byte, error)
}

// Field returns the member with the given key and value.
func Field[T any](key string, value T) Member {
	return Member{key, func() ([]byte, error) { return Encode(value, "") }}
}

// If returns a value that is written as null unless it is known.
func If[T any](known bool, value T) *T {
	if !known {
		return nil
	}
	return &value
}

// Number returns a value that is written as null if it is NaN.
func Number(value float64) *float64 { return If(!math.IsNaN(value), value) }

// Encode returns a value as JSON, and a newline. It leaves characters such as the & of a formula as they are.
func Encode[T any](value T, indent string) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return b.Bytes(), err
}

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("null"), nil
	}
	var b bytes.Buffer
	b.WriteByte('{')
	for i, m := range o {
		value, err := m.encode()
		if err != nil {
			return nil, err
		}
		if i > 0 {
			b.WriteByte(',')
		}
		key, _ := json.Marshal(m.key) // any string will do
		b.Write(key)
		b.WriteByte(':')
		b.Write(bytes.TrimSpace(value))
	}
	b.WriteByte('}')
	return b.Bytes(), nil
}

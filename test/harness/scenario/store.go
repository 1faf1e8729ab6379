package scenario

import (
	"fmt"
	"strconv"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// A Store is where a world's buckets are.
type Store interface {
	// Serial tells a bucket from an earlier one of its name. It is "" if there is none.
	Serial(bucket string) string
	Fill(bucket string)
	IsFilled(bucket string) bool
	Empty(bucket string)
	CheckHardened(bucket string) error
	// Kinds returns the managed kinds whose objects have a hardened bucket's name, Bucket first.
	Kinds() (apiVersion string, kinds []string)
}

func (w *World) store() Store {
	if w.Store != nil {
		return w.Store
	}
	return model{w.Provider.S3}
}

// model is the stand-in provider's S3.
type model struct{ *simulator.S3 }

func (m model) Serial(bucket string) string {
	if b := m.Get(bucket); b != nil {
		return strconv.Itoa(b.Serial)
	}
	return ""
}

func (m model) Fill(bucket string)  { m.SetObjects(bucket, 1) }
func (m model) Empty(bucket string) { m.SetObjects(bucket, 0) }

func (m model) IsFilled(bucket string) bool {
	b := m.Get(bucket)
	return b != nil && b.Objects > 0
}

func (m model) CheckHardened(bucket string) error {
	b := m.Get(bucket)
	for _, kind := range Protections {
		if b == nil || pbstruct.Text(b.Settings[kind], "bucket") != bucket {
			return fmt.Errorf("S3 has no %s of %s", kind, bucket)
		}
	}
	return nil
}

func (model) Kinds() (apiVersion string, kinds []string) {
	return simulator.S3APIVersion, append([]string{simulator.KindBucket}, Protections...)
}

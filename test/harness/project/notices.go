package project

import (
	"bytes"
	"debug/buildinfo"
)

// WithoutNotice returns Go and the libraries of a program, as far as some notices lack them.
func WithoutNotice(program *buildinfo.BuildInfo, notices []byte) (missing []string) {
	names := []string{program.GoVersion}
	for _, module := range program.Deps {
		if module.Replace == nil {
			names = append(names, module.Path+"@"+module.Version)
		}
	}
	for _, name := range names {
		if !bytes.Contains(notices, []byte("==== "+name+": ")) {
			missing = append(missing, name)
		}
	}
	return missing
}

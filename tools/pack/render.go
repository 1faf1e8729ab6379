package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

var (
	// fileMark starts the documents of one file, in a template that has several.
	fileMark = regexp.MustCompile(`(?m)^---\n# File: (.*)\n`)
	// failure finds the chart's own words in an error of Helm's.
	failure = regexp.MustCompile(`(?s)execution error at \(.*?\): (.*)`)
)

// A rendering is one use of the chart outside Helm.
type rendering struct {
	chart  *chart.Chart
	values map[string]any
	// isPackaging also renders what the chart would install, and its folder packaging.
	isPackaging bool
}

// files returns the text of each file by its path, which starts with deploy, package or examples.
func (r rendering) files() (map[string]string, error) {
	// Helm never renders these files, because they are not for the cluster or not for the chart's users.
	const prelude = `{{- include "platform" . }}{{ $p := .Platform }}`
	destinations := map[string]string{}
	for _, f := range r.chart.Files {
		folder, rest, _ := strings.Cut(f.Name, "/")
		isForPackages := folder == "packaging" && r.isPackaging
		if folder == "files" {
			rest = path.Join("deploy", rest)
		} else if !isForPackages {
			continue
		}
		destinations[path.Join(r.chart.Name(), f.Name)] = rest
		r.chart.Templates = append(r.chart.Templates, &common.File{Name: f.Name, Data: []byte(prelude + string(f.Data))})
	}

	rendered, err := r.render()
	if err != nil {
		return nil, err
	}
	files, marked := map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		text := strings.TrimSpace(rendered[name]) + "\n"
		if fileMark.MatchString(text) {
			split(text, marked)
		} else if text != "\n" && destinations[name] != "" {
			files[destinations[name]] = text
		}
	}
	if r.isPackaging {
		maps.Copy(files, marked)
	}
	return files, addSchemas(marked, files)
}

func (r rendering) render() (map[string]string, error) {
	top, err := util.ToRenderValues(r.chart, r.values, common.ReleaseOptions{Name: r.chart.Name()}, nil)
	if err != nil {
		return nil, err
	}
	values, err := top.Table("Values")
	if err != nil {
		return nil, err
	}
	top["Release"] = map[string]any{
		"Packaging":   r.isPackaging,
		"GivenValues": r.values,
		"CostCenter":  exampleOf(fmt.Sprint(values["costCenterPattern"])),
	}
	rendered, err := engine.Render(r.chart, top)
	if own := failure.FindStringSubmatch(fmt.Sprint(err)); own != nil {
		return nil, errors.New(own[1])
	}
	return rendered, err
}

// split adds each marked part of a text to its file.
func split(text string, files map[string]string) {
	parts := fileMark.Split(text, -1)[1:]
	for i, mark := range fileMark.FindAllStringSubmatch(text, -1) {
		if files[mark[1]] != "" {
			files[mark[1]] += "---\n"
		}
		files[mark[1]] += parts[i]
	}
}

// write renders the files into a folder.
func (r rendering) write(output string) error {
	files, err := r.files()
	if err != nil {
		return err
	}
	for name, text := range files {
		if strings.HasPrefix(name, "package/") {
			text = "# Generated from " + chartFolder + ". Do not edit.\n" + text
		}
		file := filepath.Join(output, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o750), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

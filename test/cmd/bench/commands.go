package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const commandsMiB = 128

func orderText(n int) string {
	return fmt.Sprintf(`apiVersion: platform.example.com/v1alpha1
kind: ObjectBucket
metadata:
  name: bucket-%d
  namespace: team-%d
spec:
  costCenter: "4711"
  tags: {app: app-%[1]d}
  lifecycle:
    - {prefix: tmp/, expireAfterDays: 7}
`, n, n%40)
}

// writeFolders makes a folder for each way in which a repository can be large.
func writeFolders(root string) {
	write := func(name string, parts int, part func(int) string) {
		project.Check(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		file := project.Must(os.Create(filepath.Join(root, name)))
		defer file.Close()
		for i := range parts {
			project.Must(file.WriteString(part(i)))
		}
	}
	for n := range *orders {
		write(fmt.Sprintf("orders/team-%d/%d.yaml", n%40, n), 1, func(int) string { return orderText(n) })
	}
	write("json/order.yaml", 1, orderText)
	for n := range 12 {
		write(fmt.Sprintf("json/%d.json", n), 1, func(int) string {
			const item = `{"kind": "row", "id": 12345, "tags": ["a", "b"]},`
			return `{"rows": [` + strings.Repeat(item, *orders*164/10) + "{}]}"
		})
	}
	write("list/all.yaml", *orders*3+1, func(n int) string {
		if n == 0 {
			return "apiVersion: v1\nkind: List\nitems:\n"
		}
		return "- " + strings.ReplaceAll(strings.TrimSpace(orderText(n)), "\n", "\n  ") + "\n"
	})
}

// runCommand returns the CPU seconds and the peak MiB of a command that must succeed.
func runCommand(program string, args ...string) (seconds, peak float64) {
	cmd := exec.CommandContext(context.Background(), program, args...)
	project.Check(cmd.Run())
	state := cmd.ProcessState
	return (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// commands compares the commands with release 2's, and reports whether the targets are met.
func commands() bool {
	root := project.Must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(root)
	writeFolders(root)

	var targets []target
	var all []sample
	byCommand := map[string][]sample{}
	row("Commands\tcommand\tCPU s\t%s\t%s\tratio\tpeak MiB\t%[1]s", release2Name, release2AgainName)
	for _, f := range []struct{ folder, title string }{
		{"orders", fmt.Sprintf("%d orders in as many files", *orders)},
		{"json", "One order beside large JSON files"},
		{"list", fmt.Sprintf("One List of %d orders", *orders*3)},
	} {
		path := filepath.Join(root, f.folder)
		for _, args := range [][]string{{"check", path}, {"preview", path}, {"diff", path, path}} {
			released, releasedPeak := runCommand(release2Binary(), args...)
			seconds, peak := runCommand(project.Tool("function-objectbucket"), args...)
			again, _ := runCommand(release2Binary(), args...)

			name, s := args[0], sample{ours: seconds, released: released, again: again}
			row("%s\t%s\t%.2f\t%.2f\t%.2f\t%.2f\t%.0f\t%.0f",
				f.title, name, seconds, released, again, s.ratio(), peak, releasedPeak)
			all, byCommand[name] = append(all, s), append(byCommand[name], s)
			targets = append(targets, target{name: "Peak MiB of " + name + " on " + f.folder, got: peak, limit: commandsMiB})
		}
	}
	endTable()
	for _, name := range slices.Sorted(maps.Keys(byCommand)) {
		targets = append(targets, withinNoise("CPU of "+name, byCommand[name], noise(all)))
	}
	return report(targets)
}

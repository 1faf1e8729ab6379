package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	manyOrders  = 10_000
	commandsMiB = 128
)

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
	for n := range manyOrders {
		write(fmt.Sprintf("orders/team-%d/%d.yaml", n%40, n), 1, func(int) string { return orderText(n) })
	}
	write("json/order.yaml", 1, orderText)
	for n := range 12 {
		write(fmt.Sprintf("json/%d.json", n), 1, func(int) string {
			return `{"rows": [` + strings.Repeat(`{"kind": "row", "id": 12345, "tags": ["a", "b"]},`, 164_000) + "{}]}"
		})
	}
	// Release 1 refuses a list that is much larger.
	const listed = 30_000
	write("list/all.yaml", listed+1, func(n int) string {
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
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// commands compares the commands with release 1's preview, and reports whether the targets are met.
func commands() bool {
	root := project.Must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(root)
	writeFolders(root)
	ours := project.Tool("function-objectbucket")

	var targets []target
	row("Commands\tcommand\tCPU s\tratio\tpeak MiB")
	for _, f := range []struct{ folder, title string }{{"orders", "10,000 orders in as many files"}, {"json", "One order beside 92 MiB of JSON"}, {"list", "One List of 30,000 orders"}} {
		path := filepath.Join(root, f.folder)
		before, peak := runCommand(project.Releases()[0].Binary(), "preview", path)
		row("%s\trelease 1's preview\t%.2f\t1\t%.0f", f.title, before, peak)
		for _, args := range [][]string{{"check", path}, {"preview", path}, {"diff", path, path}} {
			seconds, peak := runCommand(ours, args...)
			row("\t%s\t%.2f\t%.2f\t%.0f", args[0], seconds, seconds/before, peak)
			targets = append(targets, target{name: "Peak MiB of " + args[0] + " on " + f.folder, got: peak, limit: commandsMiB})
			if args[0] == "check" && f.folder == "orders" {
				targets = append(targets, target{name: "CPU of check, against release 1's preview", got: seconds / before, limit: 1.0 / 3})
			}
		}
	}
	endTable()
	return report(targets)
}

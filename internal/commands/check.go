package commands

import "fmt"

// Check prints the faults of the orders in some files and folders, and of the settings.
func Check(o Options, paths []string, forGitHub bool) error {
	j := newJudge(&o, paths, &reporter{out: o.Stdout, forGitHub: forGitHub})
	err := j.checkAll(func(order) {})
	if err == nil {
		_, _ = fmt.Fprintf(o.Stderr, "%s, no faults.\n", count(len(j.files), "order"))
	}
	return err
}

// Command demo installs the chart on a cluster with MinIO, gives a team a namespace, a bucket and a database, backs the
// database up, loses and restores it, and opens a shell there. The cluster ends with the shell.
package main

import (
	"context"
	"fmt"
	"os"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/system"
)

const farewell = `== The cluster is yours until you type exit. Try these:
   cat values.yaml
   kubectl describe tenantnamespace team-a
   kubectl -n team-a get resourcequotas,limitranges,networkpolicies,rolebindings
   kubectl -n team-a describe objectbucket reports
   kubectl -n team-a get managed,configmaps,secrets
   kubectl -n team-a edit objectbucket reports
   kubectl -n team-a describe postgresdatabase/store backupschedule/nightly
   kubectl -n minio exec deployment/minio -- mc ls --recursive --versions minio`

func main() {
	cluster.Isolate()
	fmt.Println("== A Kubernetes cluster of one node starts, with no route out.")
	p := system.New("demo")
	if err := p.TellDemo(os.Stdout); err != nil {
		fmt.Fprintf(os.Stderr, "%v\nThe pods' logs and the events are in %s\n", err, p.Logs)
		os.Exit(1)
	}

	fmt.Println(farewell)
	shell := p.Shell(context.Background())
	shell.Stdin, shell.Stdout, shell.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The shell's exit code is that of the user's last command.
	if err := shell.Run(); shell.ProcessState == nil {
		fmt.Fprintln(os.Stderr, "cannot start a shell:", err)
		os.Exit(1)
	}
	fmt.Println("== The cluster ends, with all its data.")
}

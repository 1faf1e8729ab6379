// Command acceptance proves an installation on a real cluster and its AWS account.
// It works in a new namespace of its own, and removes all that it creates.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

type options struct {
	kubeconfig, context string
	group, prefix       string
	costCenter          string
	quiet, timeout      time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.kubeconfig, "kubeconfig", "", "the kubeconfig file (required)")
	flag.StringVar(&o.context, "context", "", "the context in that file (required)")
	flag.StringVar(&o.group, "group", "platform.example.com", "the API group of ObjectBucket")
	flag.StringVar(&o.prefix, "namespace-prefix", "objectbucket-acceptance-", "the start of the new namespace's name, which selects a tenant")
	flag.StringVar(&o.costCenter, "cost-center", "4711", "a cost center that the settings accept")
	flag.DurationVar(&o.quiet, "quiet", 3*time.Minute, "how long nothing may be rewritten")
	flag.DurationVar(&o.timeout, "timeout", 10*time.Minute, "how long to wait for each step")
	flag.Parse()
	log.SetLogger(logr.Discard())

	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
	fmt.Println("PASSED")
}

func run(o options) error {
	config, err := loadConfig(o.kubeconfig, o.context)
	if err != nil {
		return err
	}
	kube, err := client.New(config, client.Options{})
	if err != nil {
		return fmt.Errorf("cannot use the context %s: %w", o.context, err)
	}
	s := &suite{options: o, kube: kube, namespace: o.prefix + rand.String(6), composed: map[ref]bool{}}
	fmt.Printf(`Cluster: %s (context %s)
This creates the namespace %s and two orders in it.
Each order makes one empty S3 bucket, with the credentials and names that your settings give.
It deletes them at the end, also after a failure or Ctrl-C, and names anything that does not go.

`, config.Host, o.context, s.namespace)

	// Ctrl-C also ends a program that reads our output, and the clean-up must go on without it.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err = s.run(ctx)
	// From here on, a second Ctrl-C ends the program.
	stop()
	if err != nil && s.created {
		fmt.Printf("A step failed: %v\nCleaning up. Press Ctrl-C to leave the namespace %s as it is.\n", err, s.namespace)
		err = errors.Join(err, s.cleanUp(context.Background()))
	}
	return err
}

// loadConfig reads only the named file and context, never the environment or a default.
func loadConfig(file, contextName string) (*rest.Config, error) {
	if file == "" || contextName == "" {
		return nil, errors.New("name the cluster with both --kubeconfig and --context: this creates real buckets, so it uses no default")
	}
	loaded, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: file}).Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	chosen := loaded.Contexts[contextName]
	if chosen == nil || loaded.Clusters[chosen.Cluster] == nil {
		return nil, fmt.Errorf("%s has no context %q with a cluster: kubectl config get-contexts lists them", file, contextName)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*loaded, contextName, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot use the context %s: %w", contextName, err)
	}
	config.QPS, config.Burst, config.Timeout = 20, 40, 30*time.Second
	return config, nil
}

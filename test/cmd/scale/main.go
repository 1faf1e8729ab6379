// Command scale takes many hardened orders and many tenants to Ready on the end-to-end control
// plane, and reports what that cost. AWS has the stand-in provider, and MinIO the real one.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

const (
	ordersPerNamespace = 20
	timeLimit          = 45 * time.Minute
)

func main() {
	sizes := flag.String("orders", "100,1000", "the numbers of orders, each on a new control plane")
	names := flag.String("backends", "aws,minio", "the backends")
	grants := flag.Bool("grants", false, "give each order a grant, which on MinIO is a User with a key")
	tenants := flag.String("tenants", "20,200", "the numbers of tenants, each on a new control plane; empty for none")
	onlyTenants := flag.Bool("only-tenants", false, "measure no buckets")
	crossplane := flag.String("crossplane", "", "more flags for Crossplane, such as --circuit-breaker-burst=100 for its default")
	capture := flag.Bool("capture", false, "only rewrite the requests in test/cmd/bench/testdata")
	flag.Parse()
	project.Isolate()
	if *capture {
		captureRequests()
		return
	}

	met := true
	if !*onlyTenants {
		met = measureBuckets(*names, *sizes, *grants, strings.Fields(*crossplane))
	}
	if *tenants != "" {
		met = tenantsMeetTargets(measure("tenants", *tenants, func(n int) figures { return measureTenants(n, strings.Fields(*crossplane)) })) && met
	}
	if !met {
		os.Exit(1)
	}
}

// measure does one run for each size in a list, and prints their table.
func measure(title, sizes string, run func(size int) figures) []figures {
	var columns []figures
	for size := range strings.SplitSeq(sizes, ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n < 1 {
			log.Fatalf("the sizes for %s have %q: give numbers above 0, with commas between them", title, size)
		}
		columns = append(columns, run(n))
	}
	fmt.Println("==", title)
	printTable(columns)
	return columns
}

// measureBuckets reports whether the targets are met.
func measureBuckets(names, sizes string, grants bool, crossplaneFlags []string) bool {
	spec := ""
	if grants {
		spec = "access: [{serviceAccount: app, level: ReadWrite}]"
	}
	results := map[string][]figures{}
	for name := range strings.SplitSeq(names, ",") {
		b, known := backends[name]
		if !known {
			log.Fatalf("-backends has %q: give aws, minio or both", name)
		}
		results[name] = measure(name, sizes, func(orders int) figures { return run(b, orders, spec, crossplaneFlags) })
	}
	return minioMeetsTargets(results["minio"], results["aws"])
}

// A backend is how to start one, and the processes that only it has.
type backend struct {
	start     func(crossplaneFlags ...string) *scenario.World
	processes []process
}

var backends = map[string]backend{
	"aws":   {start, []process{{"the stand-in provider and this command", os.Args[0]}}},
	"minio": {startOnMinIO, []process{{"the provider", "/stage/provider-"}, {"MinIO", "/minio\x00server"}}},
}

func printTable(columns []figures) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for row, f := range columns[0] {
		fmt.Fprint(table, f.name)
		for _, column := range columns {
			fmt.Fprintf(table, "\t%.1f", column[row].value)
		}
		fmt.Fprintln(table)
	}
	project.Check(table.Flush())
}

func start(crossplaneFlags ...string) *scenario.World {
	w := &scenario.World{Plane: controlplane.Start("scale", standin.New(), crossplaneFlags...)}
	w.Install()
	w.Reset()
	return w
}

func create(w *scenario.World, namespace, name, spec string) controlplane.Ref {
	project.Check(client.IgnoreAlreadyExists(w.Create(controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: namespace}, "")))
	ref := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: controlplane.OrderKind, Namespace: namespace, Name: name}
	project.Check(w.Create(ref, `spec: {costCenter: "4711", `+spec+`}`))
	return ref
}

func run(b backend, orders int, spec string, crossplaneFlags []string) figures {
	w := b.start(crossplaneFlags...)
	defer w.Stop()
	before, began := totals(w.Plane, b.processes), time.Now()
	for i := range orders {
		create(w, fmt.Sprint("team-", i/ordersPerNamespace), fmt.Sprint("order-", i), spec)
	}
	awaitAvailable(w, orders)
	took, after := time.Since(began), totals(w.Plane, b.processes)

	result := figures{{"orders", float64(orders)}, {"seconds until all are Ready", took.Seconds()}}
	result = append(result, after.since(before, orders, " per order")...)
	result = append(result,
		figure{"circuit breakers opened", project.SumMetric(project.Must(project.Get(controlplane.CrossplaneMetrics)), "circuit_breaker_opens_total")},
		figure{"the function's peak MiB", project.MemoryMiB(w.Runtime.Function().PID(), "VmHWM")},
	)
	for _, p := range b.processes {
		result = append(result, figure{"peak MiB of " + p.name, project.MemoryMiB(pidOf(p.command), "VmHWM")})
	}
	return result
}

func awaitAvailable(w *scenario.World, orders int) {
	awaitAll(w, controlplane.OrderAPIVersion, controlplane.OrderKind, orders, scenario.IsAvailable)
}

// awaitAll waits until something has held for a number of objects. It watches, since listing so many would be a load of its own.
func awaitAll(w *scenario.World, apiVersion, kind string, count int, holds func(*simulator.Object) bool) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	done := map[client.ObjectKey]bool{}
	watch(ctx, w, apiVersion, kind, func(u *unstructured.Unstructured) {
		if holds(controlplane.Read(u)) {
			done[client.ObjectKeyFromObject(u)] = true
		}
		if len(done) == count {
			cancel()
		}
	})
	if cancel(); len(done) < count {
		log.Fatalf("only %d of %d objects of the kind %s are done after %s", len(done), count, kind, timeLimit)
	}
}

// watch shows each change of the objects of a kind, until the context ends.
func watch(ctx context.Context, w *scenario.World, apiVersion, kind string, see func(*unstructured.Unstructured)) {
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	// The API server ends a watch that falls behind.
	for {
		changes, err := w.Client.Watch(ctx, list)
		if ctx.Err() != nil {
			return
		}
		project.Check(err)
		for change := range changes.ResultChan() {
			if u, ok := change.Object.(*unstructured.Unstructured); ok {
				see(u)
			}
		}
	}
}

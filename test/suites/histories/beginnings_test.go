package histories

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// A start is a world from which many histories go on.
type start struct {
	name  string
	world *simulator.World
}

// GoString is how rapid prints a failing history.
func (s start) GoString() string { return s.name }

type beginning struct {
	name  string
	setUp setUp
}

type setUp func(reports *simulator.Cluster)

func settled(settings, spec string) setUp {
	return func(c *simulator.Cluster) {
		c.EditSettings(kube.YAML(settings))
		c.EditSpec(kube.YAML(spec))
		c.Settle()
	}
}

var sharedLabel = kube.YAML(`metadata: {labels: {crossplane.io/composite: shop}}`)

// withNeighbour gives the order at an index of the world's orders a start too.
func withNeighbour(i int, namespace, name string, metadata *structpb.Struct, spec string, first setUp) setUp {
	return func(c *simulator.Cluster) {
		other := c.AddOrder(namespace, name)
		c.Orders[i], c.Orders = other, c.Orders[:len(c.Orders)-1]
		c.EditOrder(metadata)
		other.EditOrder(metadata)
		other.EditSpec(kube.YAML(spec))
		first(c)
	}
}

// starts returns worlds with three places for an order: team-a/reports,
// a second order in team-a, and team-b/reports. The last two may be empty.
func (b *backend) starts() []start {
	var all []start
	for _, first := range b.beginnings {
		c := b.newCluster()
		c.AddOrder("team-a", "media").Lose()
		c.AddOrder("team-b", "reports").Lose()
		c.EditSettings(b.prepared)
		first.setUp(c)
		all = append(all, start{first.name, c.World})
	}
	return all
}

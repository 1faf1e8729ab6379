package tenantnamespace

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A custom object is one of a kind whose Go types would bring its whole project along.
type custom[Spec any] struct {
	xr.Type

	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     Spec              `json:"spec"`
}

type monitorSpec struct {
	Selector  metav1.LabelSelector `json:"selector"`
	Endpoints []monitorEndpoint    `json:"podMetricsEndpoints"`
}

type monitorEndpoint struct {
	Port string `json:"port"`
}

// The PodMonitor selects every pod of the namespace. Prometheus scrapes those that have the port.
func (p *planner) addMonitor() {
	m := p.settings.Monitoring
	if m == nil {
		p.drop(keyMonitor)
	} else if p.canUse("monitoring", monitorType) && p.mayAdd(keyMonitor) {
		meta := p.part(keyMonitor).meta()
		meta.Labels = m.Labels
		p.add(keyMonitor,
			xr.Manifest(custom[monitorSpec]{monitorType, meta, monitorSpec{Endpoints: []monitorEndpoint{{Port: m.Port}}}}))
	}
}

package orders

import (
	"errors"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/cases"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/offline"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// make cases trusts the offline validation. This holds it to the CRDs that the real Crossplane makes.
func TestOfflineValidationAgreesWithTheAPIServer(t *testing.T) {
	t.Parallel()
	namespace := w.Namespace(t, "offline").Name
	create := func(manifest string) error {
		var order unstructured.Unstructured
		check(t, order.UnmarshalJSON([]byte(manifest)))
		if order.GetNamespace() != "" {
			order.SetNamespace(namespace)
		}
		return w.Client.Create(t.Context(), &order, client.DryRunAll, client.FieldValidation("Strict"))
	}
	for _, file := range cases.All() {
		if xrd := file.API + "s.platform.example.com"; xrd != controlplane.XRD.Name {
			check(t, w.Admin.Apply(file.XRD()))
		}
		check(t, project.Await(func() error { return create(project.JSON(file.Base)) }))

		validator := offline.New(file.XRD())
		for _, c := range file.Cases {
			// The API server says that such a namespace does not exist, before it looks at the order.
			if c.Metadata["namespace"] != nil {
				continue
			}
			order := project.JSON(file.Order(c))
			if got, want := validator.Validate(t.Context(), order), create(order); !agree(got, want) {
				t.Errorf("%s, %s:\noffline: %v\nthe API server: %v", file.API, c, got, want)
			}
		}
	}
}

// agree compares the fields and the sorts of error. Their words depend on the version of Kubernetes.
func agree(offline field.ErrorList, server error) bool {
	var status *apierrors.StatusError
	if !errors.As(server, &status) || len(offline) == 0 {
		return server == nil && len(offline) == 0
	}
	if apierrors.IsBadRequest(server) {
		return strings.Contains(server.Error(), `unknown field "`+offline[0].Field+`"`)
	}
	if !apierrors.IsInvalid(server) {
		return false
	}
	var got, want []string
	for _, err := range offline {
		// Our newer library reports a fraction in an integer twice.
		if !strings.HasPrefix(err.Detail, "Checked value must be of type") {
			got = append(got, err.Field+" "+string(err.Type))
		}
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		if !strings.Contains(cause.Message, "some validation rules were not checked") {
			want = append(want, cause.Field+" "+string(cause.Type))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	return slices.Equal(got, want)
}

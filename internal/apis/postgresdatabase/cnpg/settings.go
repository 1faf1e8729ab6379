package cnpg

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// settings has the defaults filled in.
type settings struct {
	sizes                           map[order.Size]size
	images                          map[int32]string
	storageClass, operatorNamespace string
	// classRoot is the layer that has storageClass, or else the last one.
	classRoot string

	// recoveryDays is nil unless the platform has chosen them. daysRoot is like classRoot.
	recoveryDays *int32
	daysRoot     string
	tools        job.Tools
}

type size struct {
	cpu, memory resource.Quantity
	storageGi   int32
}

var (
	defaultSizes = map[order.Size]size{
		order.Small:  {resource.MustParse("250m"), resource.MustParse("1Gi"), 10},
		order.Medium: {resource.MustParse("1"), resource.MustParse("4Gi"), 50},
		order.Large:  {resource.MustParse("4"), resource.MustParse("16Gi"), 200},
	}
	// A change of the Debian release would change how text is sorted, and so break indexes.
	defaultImages = map[int32]string{
		16: "ghcr.io/cloudnative-pg/postgresql:16-standard-trixie",
		17: "ghcr.io/cloudnative-pg/postgresql:17-standard-trixie",
		18: "ghcr.io/cloudnative-pg/postgresql:18-standard-trixie",
	}
	leastMemory = resource.MustParse("256Mi")
)

func readSettings(req *xr.Request, shared *xr.Settings) backend.State {
	s := &state{shared: shared, settings: settings{
		sizes: defaultSizes, images: defaultImages, operatorNamespace: "cnpg-system", tools: job.DefaultTools,
	}}
	if req.Now != nil {
		s.now = req.Now()
	}
	*shared = xr.ReadSettings(req, v1beta1.CNPGKind, req.Namespace(), &s.settings, (*settings).overlay)
	return s
}

func (s *settings) overlay(l xr.Layer) {
	layer := xr.DecodeLayer[v1beta1.CNPGSettings](l)
	if layer.Sizes != nil {
		s.sizes = backend.ReadSizes(l.Checker, layer.Sizes, readSize)
	}
	if layer.Images != nil {
		s.images = readImages(l.Field("images"), layer.Images, l.Faults)
	}
	if layer.StorageClass != nil || s.storageClass == "" {
		s.classRoot = l.Root
	}
	if class := layer.StorageClass; xr.Override(&s.storageClass, class) {
		l.Require(*class == "" || len(validation.IsDNS1123Subdomain(*class)) == 0, "storageClass", *class,
			"write the name of a StorageClass")
	}
	if namespace := layer.OperatorNamespace; xr.Override(&s.operatorNamespace, namespace) {
		l.Require(len(validation.IsDNS1123Label(*namespace)) == 0, "operatorNamespace", *namespace,
			"write the name of a namespace")
	}
	if layer.RecoveryDays != nil || s.recoveryDays == nil {
		s.recoveryDays, s.daysRoot = layer.RecoveryDays, l.Root
	}
	order.CheckRecoveryDays(l.Checker, layer.RecoveryDays)
	s.tools.Overlay(l.Checker, l.Under("jobs"), layer.JobImage, &layer.Jobs)
}

func readSize(c fault.Checker, name order.Size, given v1beta1.CNPGSize) size {
	s := defaultSizes[name]
	if given.CPU != nil {
		s.cpu = xr.ReadCPU(given.CPU.String())
		c.Require(!s.cpu.IsZero(), "cpu", given.CPU.String(), "write cores, such as 2 or 500m")
	}
	if given.Memory != nil {
		s.memory = xr.ReadBytes(*given.Memory)
		c.Require(s.memory.Cmp(leastMemory) >= 0, "memory", *given.Memory, "write at least 256Mi, such as 2Gi")
	}
	if xr.Override(&s.storageGi, given.StorageGi) && !order.IsStorage(s.storageGi) {
		c.Addf("storageGi", "%d is not valid: write a number from 1 to %d", s.storageGi, order.MaxStorageGi)
	}
	return s
}

func readImages(field string, given map[string]string, faults *fault.List) map[int32]string {
	if len(given) == 0 {
		faults.Addf(field, "is empty: list a version with its image, or remove it")
	}
	images := map[int32]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		version, err := strconv.ParseInt(key, 10, 32)
		switch image := given[key]; {
		case err != nil || version < order.MinVersion || version > order.MaxVersion || len(key) != 2:
			faults.Addf(fault.Key(field, key), "is not a major version: write %d or later, in quotes", order.MinVersion)
		case versionOf(image) != int32(version):
			// The operator goes by the tag, and would upgrade every database of this version.
			faults.Addf(fault.Key(field, key), "%s is not valid: write an image whose tag starts with %s, such as postgresql:%[2]s.1", fault.Quote(image), key)
		default:
			images[int32(version)] = image
		}
	}
	return images
}

var imagePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._:/-]*:([0-9]{2})([._a-z-][A-Za-z0-9._-]*)?(@sha256:[0-9a-f]{64})?$`)

// versionOf returns the major version in an image's tag, or 0.
func versionOf(image string) int32 {
	match := imagePattern.FindStringSubmatch(image)
	if match == nil {
		return 0
	}
	version, _ := strconv.ParseInt(match[1], 10, 32)
	return int32(version)
}

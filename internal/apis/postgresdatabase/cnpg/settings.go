package cnpg

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// settings has the defaults filled in.
type settings struct {
	sizes                           map[order.Size]size
	images                          map[int32]string
	storageClass, operatorNamespace string
	// classRoot is the layer that has storageClass, or else the last one.
	classRoot string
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

// readSettings looks the settings up. They must not be used while the state has a problem or a look-up is pending.
func readSettings(req *xr.Request) (settings, xr.SettingsState) {
	s := settings{sizes: defaultSizes, images: defaultImages, operatorNamespace: "cnpg-system"}
	state := xr.ReadSettings(req, v1beta1.CNPGKind, func(from *structpb.Struct, root string, faults *fault.List) {
		var layer v1beta1.CNPGSettings
		pbstruct.Decode(from, &layer, root, pbstruct.RefuseUnknown, faults)
		c := fault.Checker{Root: root, Faults: faults}
		if layer.Sizes != nil {
			s.sizes = readSizes(c.Field("sizes"), layer.Sizes, faults)
		}
		if layer.Images != nil {
			s.images = readImages(c.Field("images"), layer.Images, faults)
		}
		if layer.StorageClass != nil || s.storageClass == "" {
			s.classRoot = root
		}
		if class := layer.StorageClass; class != nil {
			s.storageClass = *class
			c.Require(*class == "" || len(validation.IsDNS1123Subdomain(*class)) == 0, "storageClass", *class, "write the name of a StorageClass")
		}
		if namespace := layer.OperatorNamespace; namespace != nil {
			s.operatorNamespace = *namespace
			c.Require(len(validation.IsDNS1123Label(*namespace)) == 0, "operatorNamespace", *namespace, "write the name of a namespace")
		}
	})
	return s, state
}

func readSizes(field string, given map[string]v1beta1.CNPGSize, faults *fault.List) map[order.Size]size {
	backend.CheckSizeNames(field, given, faults)
	sizes := map[order.Size]size{}
	for _, name := range order.Sizes {
		entry, isOffered := given[string(name)]
		if !isOffered {
			continue
		}
		s, at := defaultSizes[name], fault.Key(field, string(name))
		if entry.CPU != nil {
			if s.cpu = xr.ReadCPU(entry.CPU.String()); s.cpu.IsZero() {
				faults.Addf(at+".cpu", "%s is not valid: write cores, such as 2 or 500m", fault.Quote(entry.CPU.String()))
			}
		}
		if entry.Memory != nil {
			if s.memory = xr.ReadBytes(*entry.Memory); s.memory.Cmp(leastMemory) < 0 {
				faults.Addf(at+".memory", "%s is not valid: write at least %s, such as 2Gi", fault.Quote(*entry.Memory), leastMemory.String())
			}
		}
		if gi := entry.StorageGi; gi != nil {
			if s.storageGi = *gi; *gi < 1 || *gi > order.MaxStorageGi {
				faults.Addf(at+".storageGi", "%d is not valid: write a number from 1 to %d", *gi, order.MaxStorageGi)
			}
		}
		sizes[name] = s
	}
	return sizes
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

package preview

import (
	"cmp"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A settingsFile has the two objects that a file of settings can hold. Either may be absent.
type settingsFile struct {
	input, config source
	faulty        bool
}

func (p *previewer) readSettings() {
	if p.Settings == "" {
		return
	}
	slots := map[string]*source{v1beta1.Kind: &p.settings.input, xr.EnvironmentConfigType.Kind: &p.settings.config}
	for _, s := range p.read([]string{p.Settings}) {
		slot := slots[s.Kind()]
		if slot == nil {
			continue
		}
		if slot.Struct != nil {
			p.report(s.place(), "kind: this is a second "+s.Kind()+": give a file with only the one that holds the settings")
		}
		*slot = s
		p.report(s.file, s.Doubts...)
	}
	f := &p.settings
	if f.input.Struct == nil && f.config.Struct == nil && len(p.problems) == 0 {
		p.report(p.Settings, "has no Settings and no EnvironmentConfig: check its kind")
	}

	var inputFaults, configFaults fault.List
	pbstruct.Decode(f.config.Struct, &environmentConfig{}, "", pbstruct.RefuseUnknown, &configFaults)
	// A function checks its settings whatever the order is, so an empty one will do.
	for _, kind := range p.Kinds {
		details := p.run(pbstruct.Set(nil, structpb.NewStringValue(kind), "kind"))
		inputFaults, configFaults = fault.Join(inputFaults, details.InputFaults), fault.Join(configFaults, details.SettingsFaults)
	}
	p.report(f.input.place(), inputFaults.Lines()...)
	p.report(f.config.place(), configFaults.Lines()...)
	f.faulty = len(p.problems) > 0
}

// stepInput returns the pipeline step's input. It names an EnvironmentConfig, so
// that the function asks for the one in the file.
func (f *settingsFile) stepInput() *structpb.Struct {
	if name := pbstruct.At(f.input.Struct, "environmentConfig"); name.AsInterface() != nil && name.AsInterface() != "" {
		return f.input.Struct
	}
	return pbstruct.Set(f.input.Struct, structpb.NewStringValue("from-file"), "environmentConfig")
}

// answer answers look-ups as a cluster that has only the settings. If those
// are faulty, it gives no answer, and so no order is judged by the defaults.
func (f *settingsFile) answer(_ string, question *fnv1.ResourceSelector) xr.Answer {
	answer := xr.Answer{Known: !f.faulty}
	if question.GetKind() == xr.EnvironmentConfigType.Kind {
		answer.Objects = []*structpb.Struct{cmp.Or(f.config.Struct, &structpb.Struct{})}
	}
	return answer
}

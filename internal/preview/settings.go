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
	// reported is set once the function's faults in them are reported.
	reported   bool
	unreadable bool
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
		var faults fault.List
		if slot.Struct != nil {
			faults.Addf("kind", "this is a second %s: give a file with only the one that holds the settings", s.Kind())
		}
		if *slot = s; slot == &p.settings.config {
			pbstruct.Decode(s.Struct, &environmentConfig{}, "", pbstruct.RefuseUnknown, &faults)
		}
		p.report(s.file, s.Doubts...)
		p.report(s.place(), faults.Lines()...)
	}
	if p.settings.input.Struct == nil && p.settings.config.Struct == nil && len(p.problems) == 0 {
		p.report(p.Settings, "has no Settings and no EnvironmentConfig: check its kind")
	}
	p.settings.unreadable = len(p.problems) > 0
}

// stepInput returns the pipeline step's input. It names an EnvironmentConfig, so
// that the function asks for the one in the file.
func (f *settingsFile) stepInput() *structpb.Struct {
	if name := pbstruct.At(f.input.Struct, "environmentConfig"); name.AsInterface() != nil && name.AsInterface() != "" {
		return f.input.Struct
	}
	return pbstruct.Set(f.input.Struct, structpb.NewStringValue("from-file"), "environmentConfig")
}

// answer answers look-ups as a cluster that has only the settings. If the file
// cannot be read, it gives no answer, and so no order is judged by the defaults.
func (f *settingsFile) answer(_ string, question *fnv1.ResourceSelector) xr.Answer {
	answer := xr.Answer{Known: !f.unreadable}
	if question.GetKind() == xr.EnvironmentConfigType.Kind {
		answer.Objects = []*structpb.Struct{cmp.Or(f.config.Struct, &structpb.Struct{})}
	}
	return answer
}

// reportSettings reports the faults that the function finds in the settings. They
// are the same for every order.
func (p *previewer) reportSettings(details *xr.Details) {
	if f := &p.settings; !f.reported && (details.InputFaults.Any() || details.SettingsFaults.Any()) {
		f.reported = true
		p.report(f.input.place(), details.InputFaults.Lines()...)
		p.report(f.config.place(), details.SettingsFaults.Lines()...)
	}
}

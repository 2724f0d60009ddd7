package hlsl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Profile is a stage and a shader model.
type Profile struct {
	Stage        ir.Stage
	Major, Minor int
}

var profilePrefixes = [ir.NumStages]string{
	ir.Pixel: "ps", ir.Vertex: "vs", ir.Geometry: "gs", ir.Hull: "hs", ir.Domain: "ds", ir.Compute: "cs",
	ir.Library: "lib", ir.Mesh: "ms", ir.Amplification: "as",
}

const latestMinor = 8

// ParseProfile reads a profile such as ps_6_0. As in dxc, models 4 and 5 stand for 6.0.
func ParseProfile(name string) (Profile, error) {
	prefix, model, _ := strings.Cut(name, "_")
	stage := slices.Index(profilePrefixes[:], prefix)
	if slices.Contains([]string{"4_0", "4_1", "5_0", "5_1"}, model) {
		model = "6_0"
	}
	digits, isSix := strings.CutPrefix(model, "6_")
	minor, err := strconv.ParseUint(digits, 10, 8)
	if prefix == "" || stage < 0 || !isSix || err != nil {
		return Profile{}, fmt.Errorf("%q is not a profile such as ps_6_0 (stages: vs hs ds gs ps cs ms as lib)", name)
	}
	p := Profile{ir.Stage(stage), 6, int(minor)}
	least := [ir.NumStages]int{ir.Library: 1, ir.Mesh: 5, ir.Amplification: 5}[stage]
	if p.Minor < least || p.Minor > latestMinor {
		return Profile{}, fmt.Errorf("profile %s is not supported: use models 6_%d to 6_%d", name, least, latestMinor)
	}
	return p, nil
}

func (p Profile) String() string {
	return fmt.Sprintf("%s_%d_%d", profilePrefixes[p.Stage], p.Major, p.Minor)
}

// Version is a version of the language. Zero stands for Version2021.
type Version int

// The versions.
const (
	Version2016 Version = 2016
	Version2017 Version = 2017
	Version2018 Version = 2018
	Version2021 Version = 2021
	Version202x Version = 2022
)

// ParseVersion reads the value of -HV.
func ParseVersion(name string) (Version, error) {
	i := slices.Index([]string{"2016", "2017", "2018", "2021", "202x"}, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown HLSL version %q: choose from 2016, 2017, 2018, 2021, 202x", name)
	}
	return [...]Version{Version2016, Version2017, Version2018, Version2021, Version202x}[i], nil
}

package cli

import "runtime/debug"

// version is set by a release build, with
//
//	-ldflags "-X github.com/sortie/sortie/pkg/cli.version=v1.2.3"
var version string

// Version returns the version that the linker was given, or else the one that
// the Go tool recorded, or else "devel".
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

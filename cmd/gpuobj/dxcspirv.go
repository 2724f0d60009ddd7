package main

import "fmt"

// vulkanDebug takes one value of -fspv-debug. As in dxc, each implies the ones before it.
func (job *dxcJob) vulkanDebug(what string) error {
	switch what {
	case "line":
		job.SPIRV.Lines = true
		fallthrough
	case "file", "source":
		job.EmbedSources = true
		return nil
	}
	return fmt.Errorf("%q is not supported: choose from file, source and line", what)
}

// settleVulkan gives SPIR-V the flags that it shares with DXIL.
func (job *dxcJob) settleVulkan() error {
	if job.DXIL.PackOptimized {
		return usagef("-pack-optimized is not supported with -spirv")
	}
	if job.directX.debug && !job.EmbedSources {
		job.EmbedSources, job.SPIRV.Lines = true, true
	}
	job.SPIRV.Denormals = job.DXIL.Denorm
	return nil
}

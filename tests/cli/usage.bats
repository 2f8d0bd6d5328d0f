#!/usr/bin/env bats

bats_require_minimum_version 1.5.0

@test "--help and --version succeed" {
	run -0 motley --help
	[[ $output = "Usage: motley COMMAND"* ]]
	run -0 motley --version
	[[ $output =~ ^motley\ [0-9]+\.[0-9]+ ]]
}

@test "a missing or unknown command is bad usage" {
	run -2 motley
	run -2 motley frobnicate
	[[ $output = *"no command 'frobnicate'"* ]]
}

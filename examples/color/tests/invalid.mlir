// RUN: color opt %s --split-input-file --verify-diagnostics

%channels = spirv.Constant dense<0.5> : vector<3xf32>
%encoded = color.pack %channels : !color.rgb<gamma>
// expected-error @+1 {{mixes only linear colours}}
%mixed = color.mix %encoded, %encoded by %channels

// -----

%number = spirv.Constant 0.5 : f32
// expected-error @+1 {{must be vector<3xf32>}}
%color = color.pack %number : !color.rgb<linear>

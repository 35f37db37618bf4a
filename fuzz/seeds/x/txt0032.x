xof 0303txt 0032 	

	template Mesh { <3D82AB44-62DA-11cf-AB39-0020AF71E433> DWORD n; array Vector v[n]; [...] } 	

	Material 1st { 1;0.5;0;1;; 5; 0;0;0;; 0;0;0;; }  // a name may start with a digit 	

	Frame Outer { 	

	  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; } 	

	  Mesh Panel { 3; 0;0;0;, 0;2;0;, 2.5e-1;2;0;; 1; 3;0,1,2;; 	

	    MeshTextureCoords { 3; 0;0;, 0;1;, 0.5;1;; } 	

	    MeshMaterialList { 1; 1; 0;; { 1st } } 	

	  } 	

	} 	

	
--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:
      TypedUAVLoadAdditionalFormats: true
  - Name:            VERS
    CompilerVersion:
      Major:           1
      Minor:           9
      CommitCount:     0
      CommitSha:       ''
      CustomVersionString: '1.9.0.0'
  - Name:            RDAT
    RuntimeData:
      Revision:        Nodes
      Resources:
        - { Name: '$Globals', Class: CBuffer, Kind: CBuffer, ID: 0, Space: 0, LowerBound: -1, UpperBound: -1 }
        - { Name: scene, Class: SRV, Kind: RTAccelerationStructure, ID: 0, Space: 0, LowerBound: 0, UpperBound: 0 }
        - { Name: indices, Class: SRV, Kind: RawBuffer, ID: 1, Space: 1, LowerBound: 0, UpperBound: -1 }
        - { Name: images, Class: UAV, Kind: Texture2D, ID: 0, Space: -1, LowerBound: -1, UpperBound: 0 }
      Functions:
        - Name:            "\u0001?generate@@YAXXZ"
          UnmangledName:   generate
          ShaderKind:      RayGeneration
          Resources:       [ 0, 1, 3 ]
          Features:        [ TypedUAVLoadAdditionalFormats ]
          Stages:          [ RayGeneration ]
          MinShaderTarget: { ShaderKind: RayGeneration, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?intersect@@YAXXZ"
          UnmangledName:   intersect
          ShaderKind:      Intersection
          Stages:          [ Intersection ]
          MinShaderTarget: { ShaderKind: Intersection, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?anyHit@@YAXUPayload@@UAttributes@@@Z"
          UnmangledName:   anyHit
          ShaderKind:      AnyHit
          PayloadSizeInBytes: 16
          AttributeSizeInBytes: 8
          Stages:          [ AnyHit ]
          MinShaderTarget: { ShaderKind: AnyHit, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?closestHit@@YAXUPayload@@UAttributes@@@Z"
          UnmangledName:   closestHit
          ShaderKind:      ClosestHit
          Resources:       [ 2 ]
          PayloadSizeInBytes: 16
          AttributeSizeInBytes: 8
          Stages:          [ ClosestHit ]
          MinShaderTarget: { ShaderKind: ClosestHit, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?miss@@YAXUPayload@@@Z"
          UnmangledName:   miss
          ShaderKind:      Miss
          PayloadSizeInBytes: 16
          Stages:          [ Miss ]
          MinShaderTarget: { ShaderKind: Miss, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?shade@@YAXUPayload@@@Z"
          UnmangledName:   shade
          ShaderKind:      Callable
          PayloadSizeInBytes: 16
          Stages:          [ Callable ]
          MinShaderTarget: { ShaderKind: Callable, MajorVersion: 6, MinorVersion: 3 }
        - Name:            "\u0001?brighten@@YA?AUPayload@@U1@V?$vector@M$01@@AIAV?$matrix@M$02$02@@@Z"
          UnmangledName:   brighten
          ShaderKind:      Library
          Stages:          [ Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, RayGeneration, Intersection,
                             AnyHit, ClosestHit, Miss, Callable, Mesh, Amplification, Node ]
          MinShaderTarget: { ShaderKind: Library, MajorVersion: 6, MinorVersion: 0 }
      Subobjects:
        - Name:            root
          Kind:            GlobalRootSignature
          RootSignature:
            Version:         2
            Parameters:
              - ParameterType:   SRV
                Descriptor:      { ShaderRegister: 0 }
        - Name:            group
          Kind:            HitGroup
          Type:            Triangle
          AnyHit:          anyHit
          ClosestHit:      closestHit
        - Name:            sizes
          Kind:            RaytracingShaderConfig
          MaxPayloadSizeInBytes: 16
          MaxAttributeSizeInBytes: 8
        - Name:            association
          Kind:            SubobjectToExportsAssociation
          Subobject:       sizes
          Exports:         [ generate, miss ]
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    6
      ShaderKind:      Library
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        %dx.types.Handle = type { i8* }
        %struct.Payload = type { <3 x float>, i32 }
        %dx.types.ResourceProperties = type { i32, i32 }
        %dx.types.CBufRet.f32 = type { float, float, float, float }
        %dx.types.ResRet.f32 = type { float, float, float, float, i32 }
        %struct.Attributes = type { <2 x float> }
        %dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
        %class.matrix.float.3.3 = type { [3 x <3 x float>] }
        %struct.RaytracingAccelerationStructure = type { i32 }
        %struct.ByteAddressBuffer = type { i32 }
        %"class.RWTexture2D<vector<float, 4> >" = type { <4 x float> }
        %"$Globals" = type { <3 x float> }

        @"\01?scene@@3URaytracingAccelerationStructure@@A" = external constant %dx.types.Handle, align 4
        @"\01?images@@3PAV?$RWTexture2D@V?$vector@M$03@@@@A" = external constant [2 x %dx.types.Handle], align 4
        @"\01?indices@@3PAUByteAddressBuffer@@A" = external constant [0 x %dx.types.Handle], align 4
        @"$Globals" = external constant %dx.types.Handle

        ; Function Attrs: nounwind
        define void @"\01?generate@@YAXXZ"() #0 {
          %1 = load %dx.types.Handle, %dx.types.Handle* @"\01?scene@@3URaytracingAccelerationStructure@@A", align 4
          %2 = load %dx.types.Handle, %dx.types.Handle* @"$Globals", align 4
          %3 = alloca %struct.Payload, align 8
          %4 = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %2)  ; CreateHandleForLib(Resource)
          %5 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %4, %dx.types.ResourceProperties { i32 13, i32 12 })  ; AnnotateHandle(res,props)
          %6 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %5, i32 0)  ; CBufferLoadLegacy(handle,regIndex)
          %7 = extractvalue %dx.types.CBufRet.f32 %6, 0
          %8 = extractvalue %dx.types.CBufRet.f32 %6, 1
          %9 = extractvalue %dx.types.CBufRet.f32 %6, 2
          %10 = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)  ; DispatchRaysIndex(col)
          %11 = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 1)  ; DispatchRaysIndex(col)
          %12 = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 2)  ; DispatchRaysIndex(col)
          %13 = uitofp i32 %10 to float
          %14 = uitofp i32 %11 to float
          %15 = uitofp i32 %12 to float
          %16 = call i32 @dx.op.dispatchRaysDimensions.i32(i32 146, i8 0)  ; DispatchRaysDimensions(col)
          %17 = call i32 @dx.op.dispatchRaysDimensions.i32(i32 146, i8 1)  ; DispatchRaysDimensions(col)
          %18 = call i32 @dx.op.dispatchRaysDimensions.i32(i32 146, i8 2)  ; DispatchRaysDimensions(col)
          %19 = uitofp i32 %16 to float
          %20 = uitofp i32 %17 to float
          %21 = uitofp i32 %18 to float
          %22 = fdiv fast float %13, %19
          %23 = fdiv fast float %14, %20
          %24 = fdiv fast float %15, %21
          %25 = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %1)  ; CreateHandleForLib(Resource)
          %26 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %25, %dx.types.ResourceProperties { i32 16, i32 0 })  ; AnnotateHandle(res,props)
          %27 = getelementptr inbounds %struct.Payload, %struct.Payload* %3, i32 0, i32 0
          store <3 x float> zeroinitializer, <3 x float>* %27, align 8
          %28 = getelementptr inbounds %struct.Payload, %struct.Payload* %3, i32 0, i32 1
          store i32 0, i32* %28, align 4
          call void @dx.op.traceRay.struct.Payload(i32 157, %dx.types.Handle %26, i32 0, i32 255, i32 0, i32 1, i32 0, float %7, float %8, float %9, float 0.000000e+00, float %22, float %23, float %24, float 1.000000e+02, %struct.Payload* nonnull %3)  ; TraceRay(AccelerationStructure,RayFlags,InstanceInclusionMask,RayContributionToHitGroupIndex,MultiplierForGeometryContributionToShaderIndex,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload)
          %29 = load <3 x float>, <3 x float>* %27, align 8
          %30 = load i32, i32* %28, align 4
          %31 = extractelement <3 x float> %29, i32 0
          %32 = extractelement <3 x float> %29, i32 1
          %33 = extractelement <3 x float> %29, i32 2
          %34 = icmp ne i32 %30, 0
          %35 = zext i1 %34 to i32
          %36 = getelementptr inbounds [2 x %dx.types.Handle], [2 x %dx.types.Handle]* @"\01?images@@3PAV?$RWTexture2D@V?$vector@M$03@@@@A", i32 0, i32 %35
          %37 = load %dx.types.Handle, %dx.types.Handle* %36, align 4
          %38 = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %37)  ; CreateHandleForLib(Resource)
          %39 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %38, %dx.types.ResourceProperties { i32 4098, i32 1033 })  ; AnnotateHandle(res,props)
          %40 = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %39, i32 undef, i32 %10, i32 %11, i32 undef, i32 undef, i32 undef, i32 undef)  ; TextureLoad(srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2)
          %41 = extractvalue %dx.types.ResRet.f32 %40, 0
          %42 = extractvalue %dx.types.ResRet.f32 %40, 1
          %43 = extractvalue %dx.types.ResRet.f32 %40, 2
          %44 = extractvalue %dx.types.ResRet.f32 %40, 3
          %45 = fadd fast float %41, %31
          %46 = fadd fast float %42, %32
          %47 = fadd fast float %43, %33
          %48 = fadd fast float %44, %33
          call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %39, i32 %10, i32 %11, i32 undef, float %45, float %46, float %47, float %48, i8 15)  ; TextureStore(srv,coord0,coord1,coord2,value0,value1,value2,value3,mask)
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?intersect@@YAXXZ"() #0 {
          %1 = alloca %struct.Attributes, align 8
          %2 = call float @dx.op.objectRayOrigin.f32(i32 149, i8 0)  ; ObjectRayOrigin(col)
          %3 = call float @dx.op.objectRayOrigin.f32(i32 149, i8 1)  ; ObjectRayOrigin(col)
          %4 = insertelement <2 x float> undef, float %2, i32 0
          %5 = insertelement <2 x float> %4, float %3, i32 1
          %6 = call float @dx.op.rayTMin.f32(i32 153)  ; RayTMin()
          %7 = getelementptr inbounds %struct.Attributes, %struct.Attributes* %1, i32 0, i32 0
          store <2 x float> %5, <2 x float>* %7, align 8
          %8 = call i1 @dx.op.reportHit.struct.Attributes(i32 158, float %6, i32 0, %struct.Attributes* nonnull %1)  ; ReportHit(THit,HitKind,Attributes)
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?anyHit@@YAXUPayload@@UAttributes@@@Z"(%struct.Payload* noalias nocapture %payload, %struct.Attributes* nocapture readonly %attributes) #0 {
          %1 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 0
          %2 = load <3 x float>, <3 x float>* %1, align 4
          %3 = getelementptr inbounds %struct.Attributes, %struct.Attributes* %attributes, i32 0, i32 0
          %4 = load <2 x float>, <2 x float>* %3, align 4
          %5 = extractelement <2 x float> %4, i32 0
          %6 = fcmp fast ogt float %5, 5.000000e-01
          br i1 %6, label %7, label %8

        ; <label>:7                                       ; preds = %0
          store <3 x float> %2, <3 x float>* %1, align 4
          call void @dx.op.ignoreHit(i32 155)  ; IgnoreHit()
          unreachable

        ; <label>:8                                       ; preds = %0
          %9 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 1
          store <3 x float> %2, <3 x float>* %1, align 4
          store i32 1, i32* %9, align 4
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?closestHit@@YAXUPayload@@UAttributes@@@Z"(%struct.Payload* noalias nocapture %payload, %struct.Attributes* nocapture readnone %attributes) #0 {
          %1 = alloca %struct.Payload, align 8
          %2 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 1
          %3 = load i32, i32* %2, align 4
          %4 = call i32 @dx.op.instanceID.i32(i32 141)  ; InstanceID()
          %5 = call i32 @dx.op.primitiveIndex.i32(i32 161)  ; PrimitiveIndex()
          %6 = getelementptr inbounds [0 x %dx.types.Handle], [0 x %dx.types.Handle]* @"\01?indices@@3PAUByteAddressBuffer@@A", i32 0, i32 %4, !dx.nonuniform !43
          %7 = load %dx.types.Handle, %dx.types.Handle* %6, align 4
          %8 = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %7)  ; CreateHandleForLib(Resource)
          %9 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %8, %dx.types.ResourceProperties { i32 11, i32 0 })  ; AnnotateHandle(res,props)
          %10 = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %9, i32 %5, i32 undef, i8 15, i32 4)  ; RawBufferLoad(srv,index,elementOffset,mask,alignment)
          %11 = extractvalue %dx.types.ResRet.i32 %10, 0
          %12 = extractvalue %dx.types.ResRet.i32 %10, 1
          %13 = extractvalue %dx.types.ResRet.i32 %10, 2
          %14 = extractvalue %dx.types.ResRet.i32 %10, 3
          %15 = uitofp i32 %11 to float
          %16 = uitofp i32 %12 to float
          %17 = uitofp i32 %13 to float
          %18 = uitofp i32 %14 to float
          %19 = call float @dx.op.objectToWorld.f32(i32 151, i32 0, i8 0)  ; ObjectToWorld(row,col)
          %20 = call float @dx.op.objectToWorld.f32(i32 151, i32 0, i8 1)  ; ObjectToWorld(row,col)
          %21 = call float @dx.op.objectToWorld.f32(i32 151, i32 0, i8 2)  ; ObjectToWorld(row,col)
          %22 = call float @dx.op.objectToWorld.f32(i32 151, i32 0, i8 3)  ; ObjectToWorld(row,col)
          %23 = call float @dx.op.objectToWorld.f32(i32 151, i32 1, i8 0)  ; ObjectToWorld(row,col)
          %24 = call float @dx.op.objectToWorld.f32(i32 151, i32 1, i8 1)  ; ObjectToWorld(row,col)
          %25 = call float @dx.op.objectToWorld.f32(i32 151, i32 1, i8 2)  ; ObjectToWorld(row,col)
          %26 = call float @dx.op.objectToWorld.f32(i32 151, i32 1, i8 3)  ; ObjectToWorld(row,col)
          %27 = call float @dx.op.objectToWorld.f32(i32 151, i32 2, i8 0)  ; ObjectToWorld(row,col)
          %28 = call float @dx.op.objectToWorld.f32(i32 151, i32 2, i8 1)  ; ObjectToWorld(row,col)
          %29 = call float @dx.op.objectToWorld.f32(i32 151, i32 2, i8 2)  ; ObjectToWorld(row,col)
          %30 = call float @dx.op.objectToWorld.f32(i32 151, i32 2, i8 3)  ; ObjectToWorld(row,col)
          %31 = fmul fast float %15, %19
          %32 = call float @dx.op.tertiary.f32(i32 46, float %20, float %16, float %31)  ; FMad(a,b,c)
          %33 = call float @dx.op.tertiary.f32(i32 46, float %21, float %17, float %32)  ; FMad(a,b,c)
          %34 = call float @dx.op.tertiary.f32(i32 46, float %22, float %18, float %33)  ; FMad(a,b,c)
          %35 = insertelement <3 x float> undef, float %34, i64 0
          %36 = fmul fast float %23, %15
          %37 = call float @dx.op.tertiary.f32(i32 46, float %24, float %16, float %36)  ; FMad(a,b,c)
          %38 = call float @dx.op.tertiary.f32(i32 46, float %25, float %17, float %37)  ; FMad(a,b,c)
          %39 = call float @dx.op.tertiary.f32(i32 46, float %26, float %18, float %38)  ; FMad(a,b,c)
          %40 = insertelement <3 x float> %35, float %39, i64 1
          %41 = fmul fast float %27, %15
          %42 = call float @dx.op.tertiary.f32(i32 46, float %28, float %16, float %41)  ; FMad(a,b,c)
          %43 = call float @dx.op.tertiary.f32(i32 46, float %29, float %17, float %42)  ; FMad(a,b,c)
          %44 = call float @dx.op.tertiary.f32(i32 46, float %30, float %18, float %43)  ; FMad(a,b,c)
          %45 = insertelement <3 x float> %40, float %44, i64 2
          %46 = getelementptr inbounds %struct.Payload, %struct.Payload* %1, i32 0, i32 0
          store <3 x float> %45, <3 x float>* %46, align 8
          %47 = getelementptr inbounds %struct.Payload, %struct.Payload* %1, i32 0, i32 1
          store i32 %3, i32* %47, align 4
          call void @dx.op.callShader.struct.Payload(i32 159, i32 0, %struct.Payload* nonnull %1)  ; CallShader(ShaderIndex,Parameter)
          %48 = load <3 x float>, <3 x float>* %46, align 8
          %49 = load i32, i32* %47, align 4
          %50 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 0
          store <3 x float> %48, <3 x float>* %50, align 4
          store i32 %49, i32* %2, align 4
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?miss@@YAXUPayload@@@Z"(%struct.Payload* noalias nocapture %payload) #0 {
          %1 = call float @dx.op.worldRayDirection.f32(i32 148, i8 0)  ; WorldRayDirection(col)
          %2 = insertelement <3 x float> undef, float %1, i64 0
          %3 = call float @dx.op.worldRayDirection.f32(i32 148, i8 1)  ; WorldRayDirection(col)
          %4 = insertelement <3 x float> %2, float %3, i64 1
          %5 = call float @dx.op.worldRayDirection.f32(i32 148, i8 2)  ; WorldRayDirection(col)
          %6 = insertelement <3 x float> %4, float %5, i64 2
          %7 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 0
          store <3 x float> %6, <3 x float>* %7, align 4
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?shade@@YAXUPayload@@@Z"(%struct.Payload* noalias nocapture %payload) #0 {
          %1 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 1
          %2 = load i32, i32* %1, align 4, !tbaa !44, !range !48
          %3 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 0, i32 %2
          %4 = load float, float* %3, align 4, !tbaa !49
          %5 = fmul fast float %4, 2.000000e+00
          store float %5, float* %3, align 4, !tbaa !49
          ret void
        }

        ; Function Attrs: nounwind
        define void @"\01?brighten@@YA?AUPayload@@U1@V?$vector@M$01@@AIAV?$matrix@M$02$02@@@Z"(%struct.Payload* noalias nocapture sret %agg.result, %struct.Payload* nocapture readonly %payload, <2 x float> %gain, %class.matrix.float.3.3* noalias nocapture dereferenceable(36) %frame) #0 {
          %1 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 0
          %2 = load <3 x float>, <3 x float>* %1, align 4
          %3 = extractelement <3 x float> %2, i32 0
          %4 = extractelement <3 x float> %2, i32 1
          %5 = extractelement <3 x float> %2, i32 2
          %6 = getelementptr inbounds %struct.Payload, %struct.Payload* %payload, i32 0, i32 1
          %7 = load i32, i32* %6, align 4
          %8 = shufflevector <2 x float> %gain, <2 x float> undef, <9 x i32> <i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
          %9 = extractelement <2 x float> %gain, i32 0
          %10 = fmul fast float %3, %9
          %11 = fmul fast float %4, %9
          %12 = fmul fast float %5, %9
          %13 = insertelement <3 x float> undef, float %10, i32 0
          %14 = insertelement <3 x float> %13, float %11, i32 1
          %15 = insertelement <3 x float> %14, float %12, i32 2
          %16 = getelementptr inbounds %struct.Payload, %struct.Payload* %agg.result, i32 0, i32 0
          store <3 x float> %15, <3 x float>* %16, align 4
          %17 = getelementptr inbounds %struct.Payload, %struct.Payload* %agg.result, i32 0, i32 1
          store i32 %7, i32* %17, align 4
          %18 = bitcast %class.matrix.float.3.3* %frame to <9 x float>*
          store <9 x float> %8, <9 x float>* %18, align 4
          ret void
        }

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.dispatchRaysDimensions.i32(i32, i8) #1

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8) #1

        ; Function Attrs: nounwind readonly
        declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32) #2

        ; Function Attrs: nounwind
        declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.worldRayDirection.f32(i32, i8) #1

        ; Function Attrs: nounwind readnone
        declare float @dx.op.objectRayOrigin.f32(i32, i8) #1

        ; Function Attrs: nounwind
        declare i1 @dx.op.reportHit.struct.Attributes(i32, float, i32, %struct.Attributes*) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.rayTMin.f32(i32) #1

        ; Function Attrs: noreturn nounwind
        declare void @dx.op.ignoreHit(i32) #3

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.primitiveIndex.i32(i32) #1

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.instanceID.i32(i32) #1

        ; Function Attrs: nounwind readonly
        declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32) #2

        ; Function Attrs: nounwind
        declare void @dx.op.callShader.struct.Payload(i32, i32, %struct.Payload*) #0

        ; Function Attrs: nounwind readonly
        declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32) #2

        ; Function Attrs: nounwind
        declare void @dx.op.traceRay.struct.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, %struct.Payload*) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.objectToWorld.f32(i32, i32, i8) #1

        ; Function Attrs: nounwind readnone
        declare float @dx.op.tertiary.f32(i32, float, float, float) #1

        ; Function Attrs: nounwind readnone
        declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) #1

        ; Function Attrs: nounwind readonly
        declare %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32, %dx.types.Handle) #2

        attributes #0 = { nounwind }
        attributes #1 = { nounwind readnone }
        attributes #2 = { nounwind readonly }
        attributes #3 = { noreturn nounwind }

        !llvm.ident = !{!0}
        !dx.version = !{!1}
        !dx.valver = !{!2}
        !dx.shaderModel = !{!3}
        !dx.resources = !{!4}
        !dx.typeAnnotations = !{!14}
        !dx.entryPoints = !{!28, !30, !33, !35, !37, !39, !41}

        !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !1 = !{i32 1, i32 6}
        !2 = !{i32 1, i32 9}
        !3 = !{!"lib", i32 6, i32 6}
        !4 = !{!5, !9, !12, null}
        !5 = !{!6, !8}
        !6 = !{i32 0, %struct.RaytracingAccelerationStructure* bitcast (%dx.types.Handle* @"\01?scene@@3URaytracingAccelerationStructure@@A" to %struct.RaytracingAccelerationStructure*), !"scene", i32 0, i32 0, i32 1, i32 16, i32 0, !7}
        !7 = !{i32 0, i32 4}
        !8 = !{i32 1, [0 x %struct.ByteAddressBuffer]* bitcast ([0 x %dx.types.Handle]* @"\01?indices@@3PAUByteAddressBuffer@@A" to [0 x %struct.ByteAddressBuffer]*), !"indices", i32 1, i32 0, i32 -1, i32 11, i32 0, null}
        !9 = !{!10}
        !10 = !{i32 0, [2 x %"class.RWTexture2D<vector<float, 4> >"]* bitcast ([2 x %dx.types.Handle]* @"\01?images@@3PAV?$RWTexture2D@V?$vector@M$03@@@@A" to [2 x %"class.RWTexture2D<vector<float, 4> >"]*), !"images", i32 -1, i32 -1, i32 2, i32 2, i1 false, i1 false, i1 false, !11}
        !11 = !{i32 0, i32 9}
        !12 = !{!13}
        !13 = !{i32 0, %"$Globals"* bitcast (%dx.types.Handle* @"$Globals" to %"$Globals"*), !"$Globals", i32 0, i32 -1, i32 1, i32 12, null}
        !14 = !{i32 1, void ()* @"\01?generate@@YAXXZ", !15, void ()* @"\01?intersect@@YAXXZ", !15, void (%struct.Payload*, %struct.Attributes*)* @"\01?anyHit@@YAXUPayload@@UAttributes@@@Z", !18, void (%struct.Payload*, %struct.Attributes*)* @"\01?closestHit@@YAXUPayload@@UAttributes@@@Z", !18, void (%struct.Payload*)* @"\01?miss@@YAXUPayload@@@Z", !21, void (%struct.Payload*)* @"\01?shade@@YAXUPayload@@@Z", !21, void (%struct.Payload*, %struct.Payload*, <2 x float>, %class.matrix.float.3.3*)* @"\01?brighten@@YA?AUPayload@@U1@V?$vector@M$01@@AIAV?$matrix@M$02$02@@@Z", !22}
        !15 = !{!16}
        !16 = !{i32 1, !17, !17}
        !17 = !{}
        !18 = !{!16, !19, !20}
        !19 = !{i32 2, !17, !17}
        !20 = !{i32 0, !17, !17}
        !21 = !{!16, !19}
        !22 = !{!20, !16, !20, !23, !25}
        !23 = !{i32 0, !24, !17}
        !24 = !{i32 7, i32 9}
        !25 = !{i32 1, !26, !17}
        !26 = !{i32 2, !27, i32 7, i32 9}
        !27 = !{i32 3, i32 3, i32 2}
        !28 = !{null, !"", null, !4, !29}
        !29 = !{i32 0, i64 8208}
        !30 = !{void (%struct.Payload*, %struct.Attributes*)* @"\01?anyHit@@YAXUPayload@@UAttributes@@@Z", !"\01?anyHit@@YAXUPayload@@UAttributes@@@Z", null, null, !31}
        !31 = !{i32 8, i32 9, i32 6, i32 16, i32 7, i32 8, i32 5, !32}
        !32 = !{i32 0}
        !33 = !{void (%struct.Payload*, %struct.Attributes*)* @"\01?closestHit@@YAXUPayload@@UAttributes@@@Z", !"\01?closestHit@@YAXUPayload@@UAttributes@@@Z", null, null, !34}
        !34 = !{i32 8, i32 10, i32 6, i32 16, i32 7, i32 8, i32 5, !32}
        !35 = !{void ()* @"\01?generate@@YAXXZ", !"\01?generate@@YAXXZ", null, null, !36}
        !36 = !{i32 8, i32 7, i32 5, !32}
        !37 = !{void ()* @"\01?intersect@@YAXXZ", !"\01?intersect@@YAXXZ", null, null, !38}
        !38 = !{i32 8, i32 8, i32 5, !32}
        !39 = !{void (%struct.Payload*)* @"\01?miss@@YAXUPayload@@@Z", !"\01?miss@@YAXUPayload@@@Z", null, null, !40}
        !40 = !{i32 8, i32 11, i32 6, i32 16, i32 5, !32}
        !41 = !{void (%struct.Payload*)* @"\01?shade@@YAXUPayload@@@Z", !"\01?shade@@YAXUPayload@@@Z", null, null, !42}
        !42 = !{i32 8, i32 12, i32 6, i32 16, i32 5, !32}
        !43 = !{i32 1}
        !44 = !{!45, !45, i64 0}
        !45 = !{!"bool", !46, i64 0}
        !46 = !{!"omnipotent char", !47, i64 0}
        !47 = !{!"Simple C/C++ TBAA"}
        !48 = !{i32 0, i32 2}
        !49 = !{!50, !50, i64 0}
        !50 = !{!"float", !46, i64 0}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout, dx.nonuniform, dx.break.br ]

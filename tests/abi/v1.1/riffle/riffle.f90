! The backend's table and its extensions, for Fortran 2018. The C headers beside this file describe
! each type and call. tools/fortran_module.py makes it from them, so do not edit it.
module riffle
    use, intrinsic :: iso_c_binding
    implicit none
    private :: kept, kept_text, slots_of

    integer(c_size_t), parameter :: RIFFLE_REST = -1
    integer(c_int), parameter :: RIFFLE_ABI_VERSION = 1
    character(len=*), parameter :: RIFFLE_ENTRY_SYMBOL = "riffle_backend_entry"//c_null_char
    integer(c_int), parameter :: RIFFLE_MAX_FACES = 8
    integer(c_int), parameter :: RIFFLE_INACTIVE = (-1)
    integer(c_int), parameter :: RIFFLE_MAX_TURNS = 65536
    character(len=*), parameter :: RIFFLE_ELEMENTWISE_EXTENSION = "elementwise"//c_null_char
    integer(c_int), parameter :: RIFFLE_ELEMENTWISE_REVISION = 1
    character(len=*), parameter :: RIFFLE_EXCHANGE_EXTENSION = "exchange"//c_null_char
    integer(c_int), parameter :: RIFFLE_EXCHANGE_REVISION = 2
    character(len=*), parameter :: RIFFLE_GRAPH_EXTENSION = "graph"//c_null_char
    integer(c_int), parameter :: RIFFLE_GRAPH_REVISION = 1
    character(len=*), parameter :: RIFFLE_KRYLOV_EXTENSION = "krylov"//c_null_char
    integer(c_int), parameter :: RIFFLE_KRYLOV_REVISION = 1
    character(len=*), parameter :: RIFFLE_LISTS_EXTENSION = "lists"//c_null_char
    integer(c_int), parameter :: RIFFLE_LISTS_REVISION = 1
    character(len=*), parameter :: RIFFLE_OPENCL_EXTENSION = "opencl"//c_null_char
    integer(c_int), parameter :: RIFFLE_OPENCL_REVISION = 2
    character(len=*), parameter :: RIFFLE_PROFILE_EXTENSION = "profile"//c_null_char
    integer(c_int), parameter :: RIFFLE_PROFILE_REVISION = 1
    character(len=*), parameter :: RIFFLE_RANDOM_EXTENSION = "random"//c_null_char
    integer(c_int), parameter :: RIFFLE_RANDOM_REVISION = 1
    character(len=*), parameter :: RIFFLE_REBIND_EXTENSION = "rebind"//c_null_char
    integer(c_int), parameter :: RIFFLE_REBIND_REVISION = 1
    character(len=*), parameter :: RIFFLE_REDUCE_EXTENSION = "reduce"//c_null_char
    integer(c_int), parameter :: RIFFLE_REDUCE_REVISION = 2
    character(len=*), parameter :: RIFFLE_WARNINGS_EXTENSION = "warnings"//c_null_char
    integer(c_int), parameter :: RIFFLE_WARNINGS_REVISION = 1

    enum, bind(c)
        enumerator :: RIFFLE_OK
        enumerator :: RIFFLE_ERROR_ARGUMENT
        enumerator :: RIFFLE_ERROR_MEMORY
        enumerator :: RIFFLE_ERROR_NO_DEVICE
        enumerator :: RIFFLE_ERROR_BUILD
        enumerator :: RIFFLE_ERROR_UNSUPPORTED
        enumerator :: RIFFLE_ERROR_DEVICE
        enumerator :: RIFFLE_ERROR_LOAD
        enumerator :: RIFFLE_ERROR_DIVERGED
        enumerator :: RIFFLE_ERROR_OUTPUT
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_DOUBLE
        enumerator :: RIFFLE_SINGLE
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_REAL
        enumerator :: RIFFLE_FLOAT32
        enumerator :: RIFFLE_FLOAT64
        enumerator :: RIFFLE_INT32
        enumerator :: RIFFLE_INT64
        enumerator :: RIFFLE_UINT32
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_IN
        enumerator :: RIFFLE_OUT
        enumerator :: RIFFLE_INOUT
        enumerator :: RIFFLE_ADD
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_EACH
        enumerator :: RIFFLE_PER_ELEMENT
        enumerator :: RIFFLE_PER_POINT
        enumerator :: RIFFLE_COLUMN
        enumerator :: RIFFLE_TABLE
        enumerator :: RIFFLE_SCALAR
        enumerator :: RIFFLE_SHIFTED
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_EDGE_NEAREST
        enumerator :: RIFFLE_EDGE_PERIODIC
        enumerator :: RIFFLE_EDGE_ZERO
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_FIELD_PER_FACE = 1
        enumerator :: RIFFLE_FIELD_PER_POINT = 2
        enumerator :: RIFFLE_FIELD_OPTIONAL = 4
        enumerator :: RIFFLE_FIELD_GATE = 8
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_STAGE_BODY
        enumerator :: RIFFLE_STAGE_APPLY
        enumerator :: RIFFLE_STAGE_APPLY_ADD
        enumerator :: RIFFLE_STAGE_GATHER
        enumerator :: RIFFLE_STAGE_SCATTER
        enumerator :: RIFFLE_STAGE_SUM
        enumerator :: RIFFLE_STAGE_MIN
        enumerator :: RIFFLE_STAGE_MAX
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_RANDOM_UNIFORM
        enumerator :: RIFFLE_RANDOM_NORMAL
        enumerator :: RIFFLE_RANDOM_BITS
    end enum

    enum, bind(c)
        enumerator :: RIFFLE_REDUCE_SUM
        enumerator :: RIFFLE_REDUCE_MIN
        enumerator :: RIFFLE_REDUCE_MAX
        enumerator :: RIFFLE_REDUCE_ANY
        enumerator :: RIFFLE_REDUCE_ALL
    end enum

    type, bind(c) :: riffle_option
        type(c_ptr) :: key = c_null_ptr
        type(c_ptr) :: value = c_null_ptr
    end type

    type, bind(c) :: riffle_context_desc
        integer(c_size_t) :: size = 0
        integer(c_int) :: precision = 0
        integer(c_int) :: out_of_order = 0
        integer(c_int) :: local_rank = 0
        integer(c_size_t) :: option_count = 0
        type(c_ptr) :: options = c_null_ptr
    end type

    type, bind(c) :: riffle_device_info
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: kind = c_null_ptr
        type(c_ptr) :: platform = c_null_ptr
        type(c_ptr) :: driver = c_null_ptr
        type(c_ptr) :: uuid = c_null_ptr
        type(c_ptr) :: details = c_null_ptr
        integer(c_int) :: platform_index = 0
        integer(c_int) :: device_index = 0
        integer(c_int) :: has_double = 0
        integer(c_int64_t) :: memory_bytes = 0
        integer(c_int64_t) :: max_buffer_bytes = 0
        integer(c_int64_t) :: local_memory_bytes = 0
        integer(c_int64_t) :: alignment_bytes = 0
        integer(c_int64_t) :: allocated_bytes = 0
    end type

    type, bind(c) :: riffle_matrix_desc
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: vars = 0
        integer(c_size_t) :: elements = 0
        integer(c_int) :: type = 0
        integer(c_int) :: constant = 0
        type(c_ptr) :: data = c_null_ptr
    end type

    type, bind(c) :: riffle_range
        integer(c_size_t) :: first = 0
        integer(c_size_t) :: count = 0
    end type

    type, bind(c) :: riffle_matrix_info
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: vars = 0
        integer(c_size_t) :: elements = 0
        integer(c_int) :: type = 0
        integer(c_size_t) :: offset = 0
        integer(c_size_t) :: leading_dimension = 0
        integer(c_size_t) :: block_points = 0
        integer(c_size_t) :: lanes = 0
        integer(c_size_t) :: first_lane = 0
        integer(c_int64_t) :: bytes = 0
    end type

    type, bind(c) :: riffle_view_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: matrix = c_null_ptr
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: elements = 0
        type(c_ptr) :: point_indices = c_null_ptr
        type(c_ptr) :: element_indices = c_null_ptr
    end type

    type, bind(c) :: riffle_source
        type(c_ptr) :: text = c_null_ptr
        type(c_ptr) :: file = c_null_ptr
        integer(c_int) :: line = 0
    end type

    type, bind(c) :: riffle_code
        type(riffle_source) :: prelude = riffle_source()
        integer(c_size_t) :: header_count = 0
        type(c_ptr) :: headers = c_null_ptr
    end type

    type, bind(c) :: riffle_arg
        type(c_ptr) :: name = c_null_ptr
        integer(c_int) :: access = 0
        integer(c_int) :: scope = 0
        type(c_ptr) :: matrix = c_null_ptr
        type(c_ptr) :: view = c_null_ptr
        integer(c_size_t) :: groups = 0
        real(c_double) :: value = 0
        integer(c_int) :: type = 0
        integer(c_int32_t) :: flags = 0
    end type

    type, bind(c) :: riffle_grid
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: extents(3) = 0
        integer(c_int) :: edges(3) = 0
        integer(c_int32_t) :: dimensions = 0
    end type

    type, bind(c) :: riffle_pointwise_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: elements = 0
        integer(c_size_t) :: arg_count = 0
        type(c_ptr) :: args = c_null_ptr
        type(riffle_source) :: body = riffle_source()
        type(riffle_code) :: code = riffle_code()
        type(c_ptr) :: grid = c_null_ptr
    end type

    type, bind(c) :: riffle_product_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: a = c_null_ptr
        type(c_ptr) :: b = c_null_ptr
        type(c_ptr) :: c = c_null_ptr
        real(c_double) :: alpha = 0
        real(c_double) :: beta = 0
    end type

    type, bind(c) :: riffle_link
        integer(c_int64_t) :: offset = 0
        integer(c_int32_t) :: permutation = 0
        integer(c_int32_t) :: read_only = 0
    end type

    type, bind(c) :: riffle_faces_desc
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: elements = 0
        integer(c_size_t) :: face_count = 0
        integer(c_size_t) :: face_points(RIFFLE_MAX_FACES) = 0
        type(c_ptr) :: links = c_null_ptr
        integer(c_size_t) :: permutation_count = 0
        type(c_ptr) :: permutations = c_null_ptr
    end type

    type, bind(c) :: riffle_space
        integer(c_size_t) :: points = 0
        type(c_ptr) :: faces = c_null_ptr
    end type

    type, bind(c) :: riffle_field
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: space = 0
        integer(c_size_t) :: vars = 0
        integer(c_size_t) :: groups = 0
        type(c_ptr) :: matrix = c_null_ptr
        integer(c_int) :: flags = 0
    end type

    type, bind(c) :: riffle_stage
        integer(c_int) :: kind = 0
        type(c_ptr) :: in = c_null_ptr
        type(c_ptr) :: out = c_null_ptr
        type(riffle_source) :: body = riffle_source()
        type(c_ptr) :: matrix = c_null_ptr
        integer(c_int32_t) :: flags = 0
    end type

    type, bind(c) :: riffle_scalar_t
        type(c_ptr) :: name = c_null_ptr
        real(c_double) :: value = 0
    end type

    type, bind(c) :: riffle_loop
        integer(c_size_t) :: first_stage = 0
        integer(c_size_t) :: stage_count = 0
        integer(c_size_t) :: turns = 0
        type(c_ptr) :: condition = c_null_ptr
    end type

    type, bind(c) :: riffle_element_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: elements = 0
        integer(c_size_t) :: space_count = 0
        integer(c_size_t) :: field_count = 0
        integer(c_size_t) :: stage_count = 0
        integer(c_size_t) :: scalar_count = 0
        type(c_ptr) :: spaces = c_null_ptr
        type(c_ptr) :: fields = c_null_ptr
        type(c_ptr) :: stages = c_null_ptr
        type(c_ptr) :: scalars = c_null_ptr
        type(riffle_code) :: code = riffle_code()
        integer(c_int) :: lanewise = 0
        integer(c_int32_t) :: reserved = 0
        type(c_ptr) :: scalar_types = c_null_ptr
        integer(c_size_t) :: loop_count = 0
        type(c_ptr) :: loops = c_null_ptr
    end type

    type, bind(c) :: riffle_kernel_info
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: provider = c_null_ptr
        integer(c_int64_t) :: bytes = 0
    end type

    type, bind(c) :: riffle_operand
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: matrix = c_null_ptr
        type(c_ptr) :: expression = c_null_ptr
        integer(c_int64_t) :: offset = 0
        real(c_double) :: value = 0
        integer(c_int) :: type = 0
    end type

    type, bind(c) :: riffle_stride
        integer(c_size_t) :: first = 0
        integer(c_size_t) :: count = 0
        integer(c_int64_t) :: step = 0
    end type

    type, bind(c) :: riffle_elementwise_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: operand_count = 0
        type(c_ptr) :: operands = c_null_ptr
        type(c_ptr) :: indices = c_null_ptr
        type(riffle_code) :: code = riffle_code()
    end type

    type, bind(c) :: riffle_node
        type(c_ptr) :: kernel = c_null_ptr
        integer(c_size_t) :: after_count = 0
        type(c_ptr) :: after = c_null_ptr
    end type

    type, bind(c) :: riffle_graph_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: node_count = 0
        type(c_ptr) :: nodes = c_null_ptr
    end type

    type, bind(c) :: riffle_sparse_desc
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: rows = 0
        integer(c_size_t) :: columns = 0
        type(c_ptr) :: starts = c_null_ptr
        type(c_ptr) :: column_indices = c_null_ptr
        type(c_ptr) :: values = c_null_ptr
    end type

    type, bind(c) :: riffle_sparse_product_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: a = c_null_ptr
        type(c_ptr) :: x = c_null_ptr
        type(c_ptr) :: y = c_null_ptr
        real(c_double) :: alpha = 0
        real(c_double) :: beta = 0
    end type

    type, bind(c) :: riffle_term
        type(c_ptr) :: x = c_null_ptr
        real(c_double) :: factor = 0
        type(c_ptr) :: numerator = c_null_ptr
        type(c_ptr) :: denominator = c_null_ptr
    end type

    type, bind(c) :: riffle_scan_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: in = c_null_ptr
        type(c_ptr) :: out = c_null_ptr
        integer(c_int) :: inclusive = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: riffle_list_spec
        type(c_ptr) :: name = c_null_ptr
        integer(c_int) :: type = 0
        type(c_ptr) :: counts_from = c_null_ptr
        integer(c_int) :: omit = 0
        integer(c_int) :: drop_empty = 0
    end type

    type, bind(c) :: riffle_builder_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: objects = 0
        integer(c_size_t) :: arg_count = 0
        integer(c_size_t) :: list_count = 0
        type(c_ptr) :: args = c_null_ptr
        type(c_ptr) :: lists = c_null_ptr
        type(riffle_source) :: body = riffle_source()
        type(riffle_code) :: code = riffle_code()
        integer(c_int) :: wide = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: riffle_list
        integer(c_size_t) :: rows = 0
        integer(c_size_t) :: total = 0
        type(c_ptr) :: starts = c_null_ptr
        type(c_ptr) :: values = c_null_ptr
        type(c_ptr) :: objects = c_null_ptr
    end type

    type, bind(c) :: riffle_program_desc
        integer(c_size_t) :: size = 0
        type(riffle_source) :: source = riffle_source()
        integer(c_size_t) :: define_count = 0
        integer(c_size_t) :: header_count = 0
        type(c_ptr) :: defines = c_null_ptr
        type(c_ptr) :: headers = c_null_ptr
        type(c_ptr) :: options = c_null_ptr
    end type

    type, bind(c) :: riffle_parameter
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: matrix = c_null_ptr
        integer(c_size_t) :: local_bytes = 0
        real(c_double) :: value = 0
        integer(c_int) :: type = 0
    end type

    type, bind(c) :: riffle_native_parameter
        type(c_ptr) :: image = c_null_ptr
        type(c_ptr) :: sampler = c_null_ptr
    end type

    type, bind(c) :: riffle_launch_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: dimensions = 0
        integer(c_size_t) :: global(3) = 0
        integer(c_size_t) :: local(3) = 0
        integer(c_size_t) :: parameter_count = 0
        type(c_ptr) :: parameters = c_null_ptr
        type(c_ptr) :: offsets = c_null_ptr
        type(c_ptr) :: natives = c_null_ptr
    end type

    type, bind(c) :: riffle_adopt_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: buffer = c_null_ptr
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: vars = 0
        integer(c_size_t) :: elements = 0
        integer(c_size_t) :: leading_dimension = 0
        integer(c_int) :: type = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: riffle_image_format
        integer(c_int32_t) :: channel_order = 0
        integer(c_int32_t) :: channel_type = 0
    end type

    type, bind(c) :: riffle_profile_total
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: provider = c_null_ptr
        integer(c_int64_t) :: runs = 0
        integer(c_int64_t) :: nanoseconds = 0
        integer(c_int64_t) :: bytes = 0
    end type

    type, bind(c) :: riffle_profile_run
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: provider = c_null_ptr
        type(c_ptr) :: queue = c_null_ptr
        integer(c_int64_t) :: start_ns = 0
        integer(c_int64_t) :: end_ns = 0
        integer(c_int64_t) :: bytes = 0
    end type

    type, bind(c) :: riffle_random_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: matrix = c_null_ptr
        integer(c_int) :: distribution = 0
        integer(c_int64_t) :: seed = 0
        integer(c_int32_t) :: counter(4) = 0
        real(c_double) :: scale = 0
        real(c_double) :: shift = 0
    end type

    type, bind(c) :: riffle_reduce_output
        type(c_ptr) :: name = c_null_ptr
        integer(c_int) :: op = 0
        integer(c_size_t) :: vars = 0
        type(c_ptr) :: expression = c_null_ptr
    end type

    type, bind(c) :: riffle_reduce_desc
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_size_t) :: points = 0
        integer(c_size_t) :: elements = 0
        integer(c_size_t) :: arg_count = 0
        integer(c_size_t) :: output_count = 0
        type(c_ptr) :: args = c_null_ptr
        type(c_ptr) :: outputs = c_null_ptr
        type(riffle_source) :: body = riffle_source()
        type(riffle_code) :: code = riffle_code()
        type(c_ptr) :: result = c_null_ptr
        type(c_ptr) :: grid = c_null_ptr
        integer(c_int) :: on_device = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type(riffle_range), parameter :: RIFFLE_ALL = riffle_range(0, RIFFLE_REST)

    interface
        function riffle_backend_load(name, backend, message, message_size) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
            type(c_ptr), intent(out) :: backend
            character(kind=c_char), intent(inout) :: message(*)
            integer(c_size_t), value :: message_size
            integer(c_int) :: riffle_backend_load
        end function
        function riffle_backend_list(names, names_size) bind(c)
            import
            character(kind=c_char), intent(inout) :: names(*)
            integer(c_size_t), value :: names_size
            integer(c_size_t) :: riffle_backend_list
        end function
    end interface

    abstract interface
        subroutine riffle_device_visitor(device, user) bind(c)
            import
            type(riffle_device_info), intent(in) :: device
            type(c_ptr), value :: user
        end subroutine
        subroutine riffle_total_visitor(total, user) bind(c)
            import
            type(riffle_profile_total), intent(in) :: total
            type(c_ptr), value :: user
        end subroutine
        subroutine riffle_run_visitor(run, user) bind(c)
            import
            type(riffle_profile_run), intent(in) :: run
            type(c_ptr), value :: user
        end subroutine
        function riffle_backend_extension(name, revision) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int32_t), value :: revision
            type(c_ptr) :: riffle_backend_extension
        end function
        function riffle_backend_devices_visit(visit, user, message, message_size) bind(c)
            import
            type(c_funptr), value :: visit
            type(c_ptr), value :: user
            character(kind=c_char), intent(inout) :: message(*)
            integer(c_size_t), value :: message_size
            integer(c_int) :: riffle_backend_devices_visit
        end function
        function riffle_backend_context_create(desc, context, message, message_size) bind(c)
            import
            type(riffle_context_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: context
            character(kind=c_char), intent(inout) :: message(*)
            integer(c_size_t), value :: message_size
            integer(c_int) :: riffle_backend_context_create
        end function
        subroutine riffle_backend_context_destroy(context) bind(c)
            import
            type(c_ptr), value :: context
        end subroutine
        function riffle_backend_context_error(context) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr) :: riffle_backend_context_error
        end function
        function riffle_backend_context_device(context, info) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_device_info), intent(inout) :: info
            integer(c_int) :: riffle_backend_context_device
        end function
        function riffle_backend_context_finish(context) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_int) :: riffle_backend_context_finish
        end function
        function riffle_backend_matrix_create(context, desc, matrix) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_matrix_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: matrix
            integer(c_int) :: riffle_backend_matrix_create
        end function
        function riffle_backend_matrix_slice(matrix, points, vars, elements, slice) bind(c)
            import
            type(c_ptr), value :: matrix
            type(riffle_range), value :: points
            type(riffle_range), value :: vars
            type(riffle_range), value :: elements
            type(c_ptr), intent(out) :: slice
            integer(c_int) :: riffle_backend_matrix_slice
        end function
        function riffle_backend_matrix_info(matrix, info) bind(c)
            import
            type(c_ptr), value :: matrix
            type(riffle_matrix_info), intent(inout) :: info
            integer(c_int) :: riffle_backend_matrix_info
        end function
        function riffle_backend_matrix_upload(matrix, data) bind(c)
            import
            type(c_ptr), value :: matrix
            type(*), intent(in) :: data(*)
            integer(c_int) :: riffle_backend_matrix_upload
        end function
        function riffle_backend_matrix_download(matrix, data) bind(c)
            import
            type(c_ptr), value :: matrix
            type(*), intent(inout) :: data(*)
            integer(c_int) :: riffle_backend_matrix_download
        end function
        subroutine riffle_backend_matrix_destroy(matrix) bind(c)
            import
            type(c_ptr), value :: matrix
        end subroutine
        function riffle_backend_view_create(context, desc, view) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_view_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: view
            integer(c_int) :: riffle_backend_view_create
        end function
        subroutine riffle_backend_view_destroy(view) bind(c)
            import
            type(c_ptr), value :: view
        end subroutine
        function riffle_backend_faces_create(context, desc, faces) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_faces_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: faces
            integer(c_int) :: riffle_backend_faces_create
        end function
        subroutine riffle_backend_faces_destroy(faces) bind(c)
            import
            type(c_ptr), value :: faces
        end subroutine
        function riffle_backend_pointwise_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_pointwise_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_pointwise_create
        end function
        function riffle_backend_element_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_element_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_element_create
        end function
        function riffle_backend_product_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_product_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_product_create
        end function
        function riffle_backend_axnpby_create(context, count, x, factors, kernel) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_size_t), value :: count
            type(c_ptr), intent(in) :: x(*)
            real(c_double), intent(in) :: factors(*)
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_axnpby_create
        end function
        function riffle_backend_copy_create(context, to, from, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: to
            type(c_ptr), value :: from
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_copy_create
        end function
        function riffle_backend_ordered_create(context, count, children, kernel) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_size_t), value :: count
            type(c_ptr), intent(in), optional :: children(*)
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_ordered_create
        end function
        function riffle_backend_unordered_create(context, count, children, kernel) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_size_t), value :: count
            type(c_ptr), intent(in), optional :: children(*)
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_backend_unordered_create
        end function
        function riffle_backend_kernel_bind(kernel, name, value) bind(c)
            import
            type(c_ptr), value :: kernel
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
            integer(c_int) :: riffle_backend_kernel_bind
        end function
        function riffle_backend_kernel_run(kernel, wait_count, wait, done) bind(c)
            import
            type(c_ptr), value :: kernel
            integer(c_size_t), value :: wait_count
            type(c_ptr), intent(in), optional :: wait(*)
            type(c_ptr), intent(out), optional :: done
            integer(c_int) :: riffle_backend_kernel_run
        end function
        function riffle_backend_kernel_info(kernel, info) bind(c)
            import
            type(c_ptr), value :: kernel
            type(riffle_kernel_info), intent(inout) :: info
            integer(c_int) :: riffle_backend_kernel_info
        end function
        subroutine riffle_backend_kernel_destroy(kernel) bind(c)
            import
            type(c_ptr), value :: kernel
        end subroutine
        function riffle_backend_event_create(context, event) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), intent(out) :: event
            integer(c_int) :: riffle_backend_event_create
        end function
        function riffle_backend_event_signal(event) bind(c)
            import
            type(c_ptr), value :: event
            integer(c_int) :: riffle_backend_event_signal
        end function
        function riffle_backend_event_poll(event, complete) bind(c)
            import
            type(c_ptr), value :: event
            integer(c_int), intent(inout) :: complete
            integer(c_int) :: riffle_backend_event_poll
        end function
        function riffle_backend_event_wait(event) bind(c)
            import
            type(c_ptr), value :: event
            integer(c_int) :: riffle_backend_event_wait
        end function
        subroutine riffle_backend_event_destroy(event) bind(c)
            import
            type(c_ptr), value :: event
        end subroutine
        function riffle_elementwise_api_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_elementwise_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_elementwise_api_create
        end function
        function riffle_exchange_api_pack_create(context, view, host, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: view
            type(c_ptr), intent(out) :: host
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_exchange_api_pack_create
        end function
        function riffle_exchange_api_unpack_create(context, view, host, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: view
            type(c_ptr), intent(out) :: host
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_exchange_api_unpack_create
        end function
        function riffle_exchange_api_download_create(context, matrix, host, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: matrix
            type(c_ptr), intent(out) :: host
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_exchange_api_download_create
        end function
        function riffle_exchange_api_upload_create(context, matrix, host, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: matrix
            type(c_ptr), intent(out) :: host
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_exchange_api_upload_create
        end function
        function riffle_graph_api_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_graph_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_graph_api_create
        end function
        function riffle_krylov_api_sparse_create(context, desc, sparse) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_sparse_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: sparse
            integer(c_int) :: riffle_krylov_api_sparse_create
        end function
        subroutine riffle_krylov_api_sparse_destroy(sparse) bind(c)
            import
            type(c_ptr), value :: sparse
        end subroutine
        function riffle_krylov_api_product_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_sparse_product_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_krylov_api_product_create
        end function
        function riffle_krylov_api_axnpby_create(context, count, terms, kernel) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_size_t), value :: count
            type(riffle_term), intent(in) :: terms(*)
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_krylov_api_axnpby_create
        end function
        function riffle_lists_api_scan_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_scan_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_lists_api_scan_create
        end function
        function riffle_lists_api_builder_create(context, desc, builder) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_builder_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: builder
            integer(c_int) :: riffle_lists_api_builder_create
        end function
        function riffle_lists_api_builder_bind(builder, name, value) bind(c)
            import
            type(c_ptr), value :: builder
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
            integer(c_int) :: riffle_lists_api_builder_bind
        end function
        function riffle_lists_api_builder_run(builder, lists) bind(c)
            import
            type(c_ptr), value :: builder
            type(riffle_list), intent(inout) :: lists(*)
            integer(c_int) :: riffle_lists_api_builder_run
        end function
        subroutine riffle_lists_api_builder_destroy(builder) bind(c)
            import
            type(c_ptr), value :: builder
        end subroutine
        function riffle_opencl_api_program_create(context, desc, program) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_program_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: program
            integer(c_int) :: riffle_opencl_api_program_create
        end function
        function riffle_opencl_api_program_kernel_name(program, index) bind(c)
            import
            type(c_ptr), value :: program
            integer(c_size_t), value :: index
            type(c_ptr) :: riffle_opencl_api_program_kernel_name
        end function
        subroutine riffle_opencl_api_program_destroy(program) bind(c)
            import
            type(c_ptr), value :: program
        end subroutine
        function riffle_opencl_api_launch_create(program, desc, kernel) bind(c)
            import
            type(c_ptr), value :: program
            type(riffle_launch_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_opencl_api_launch_create
        end function
        function riffle_opencl_api_native_context(context) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr) :: riffle_opencl_api_native_context
        end function
        function riffle_opencl_api_native_device(context) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr) :: riffle_opencl_api_native_device
        end function
        function riffle_opencl_api_native_queue(context) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr) :: riffle_opencl_api_native_queue
        end function
        function riffle_opencl_api_native_buffer(matrix) bind(c)
            import
            type(c_ptr), value :: matrix
            type(c_ptr) :: riffle_opencl_api_native_buffer
        end function
        function riffle_opencl_api_native_event(event) bind(c)
            import
            type(c_ptr), value :: event
            type(c_ptr) :: riffle_opencl_api_native_event
        end function
        function riffle_opencl_api_event_import(context, native, event) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), value :: native
            type(c_ptr), intent(out) :: event
            integer(c_int) :: riffle_opencl_api_event_import
        end function
        function riffle_opencl_api_context_adopt(desc, queue, context, message, message_size) bind(c)
            import
            type(riffle_context_desc), intent(in) :: desc
            type(c_ptr), value :: queue
            type(c_ptr), intent(out) :: context
            character(kind=c_char), intent(inout) :: message(*)
            integer(c_size_t), value :: message_size
            integer(c_int) :: riffle_opencl_api_context_adopt
        end function
        function riffle_opencl_api_matrix_adopt(context, desc, matrix) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_adopt_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: matrix
            integer(c_int) :: riffle_opencl_api_matrix_adopt
        end function
        function riffle_opencl_api_gl_buffer(matrix, name) bind(c)
            import
            type(c_ptr), value :: matrix
            integer(c_int32_t), intent(inout) :: name
            integer(c_int) :: riffle_opencl_api_gl_buffer
        end function
        function riffle_opencl_api_image_formats(context, flags, image_type, capacity, formats, count) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_int64_t), value :: flags
            integer(c_int32_t), value :: image_type
            integer(c_size_t), value :: capacity
            type(riffle_image_format), intent(inout), optional :: formats(*)
            integer(c_size_t), intent(inout) :: count
            integer(c_int) :: riffle_opencl_api_image_formats
        end function
        function riffle_profile_api_totals_visit(context, visit, user) bind(c)
            import
            type(c_ptr), value :: context
            type(c_funptr), value :: visit
            type(c_ptr), value :: user
            integer(c_int) :: riffle_profile_api_totals_visit
        end function
        function riffle_profile_api_runs_visit(context, visit, user) bind(c)
            import
            type(c_ptr), value :: context
            type(c_funptr), value :: visit
            type(c_ptr), value :: user
            integer(c_int) :: riffle_profile_api_runs_visit
        end function
        function riffle_profile_api_reset(context) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_int) :: riffle_profile_api_reset
        end function
        function riffle_random_api_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_random_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_random_api_create
        end function
        function riffle_random_api_counter(kernel, counter) bind(c)
            import
            type(c_ptr), value :: kernel
            integer(c_int32_t), intent(inout) :: counter(4)
            integer(c_int) :: riffle_random_api_counter
        end function
        function riffle_rebind_api_swap(kernel, a, b) bind(c)
            import
            type(c_ptr), value :: kernel
            type(c_ptr), value :: a
            type(c_ptr), value :: b
            integer(c_int) :: riffle_rebind_api_swap
        end function
        function riffle_reduce_api_create(context, desc, kernel) bind(c)
            import
            type(c_ptr), value :: context
            type(riffle_reduce_desc), intent(in) :: desc
            type(c_ptr), intent(out) :: kernel
            integer(c_int) :: riffle_reduce_api_create
        end function
        function riffle_reduce_api_read(kernel, count, results) bind(c)
            import
            type(c_ptr), value :: kernel
            integer(c_size_t), value :: count
            real(c_double), intent(inout) :: results(*)
            integer(c_int) :: riffle_reduce_api_read
        end function
        function riffle_warnings_api_take(context) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr) :: riffle_warnings_api_take
        end function
    end interface

    type :: riffle_backend
        procedure(riffle_backend_extension), pointer, nopass :: extension => null()
        procedure(riffle_backend_devices_visit), pointer, nopass :: devices_visit => null()
        procedure(riffle_backend_context_create), pointer, nopass :: context_create => null()
        procedure(riffle_backend_context_destroy), pointer, nopass :: context_destroy => null()
        procedure(riffle_backend_context_error), pointer, nopass :: context_error => null()
        procedure(riffle_backend_context_device), pointer, nopass :: context_device => null()
        procedure(riffle_backend_context_finish), pointer, nopass :: context_finish => null()
        procedure(riffle_backend_matrix_create), pointer, nopass :: matrix_create => null()
        procedure(riffle_backend_matrix_slice), pointer, nopass :: matrix_slice => null()
        procedure(riffle_backend_matrix_info), pointer, nopass :: matrix_info => null()
        procedure(riffle_backend_matrix_upload), pointer, nopass :: matrix_upload => null()
        procedure(riffle_backend_matrix_download), pointer, nopass :: matrix_download => null()
        procedure(riffle_backend_matrix_destroy), pointer, nopass :: matrix_destroy => null()
        procedure(riffle_backend_view_create), pointer, nopass :: view_create => null()
        procedure(riffle_backend_view_destroy), pointer, nopass :: view_destroy => null()
        procedure(riffle_backend_faces_create), pointer, nopass :: faces_create => null()
        procedure(riffle_backend_faces_destroy), pointer, nopass :: faces_destroy => null()
        procedure(riffle_backend_pointwise_create), pointer, nopass :: pointwise_create => null()
        procedure(riffle_backend_element_create), pointer, nopass :: element_create => null()
        procedure(riffle_backend_product_create), pointer, nopass :: product_create => null()
        procedure(riffle_backend_axnpby_create), pointer, nopass :: axnpby_create => null()
        procedure(riffle_backend_copy_create), pointer, nopass :: copy_create => null()
        procedure(riffle_backend_ordered_create), pointer, nopass :: ordered_create => null()
        procedure(riffle_backend_unordered_create), pointer, nopass :: unordered_create => null()
        procedure(riffle_backend_kernel_bind), pointer, nopass :: kernel_bind => null()
        procedure(riffle_backend_kernel_run), pointer, nopass :: kernel_run => null()
        procedure(riffle_backend_kernel_info), pointer, nopass :: kernel_info => null()
        procedure(riffle_backend_kernel_destroy), pointer, nopass :: kernel_destroy => null()
        procedure(riffle_backend_event_create), pointer, nopass :: event_create => null()
        procedure(riffle_backend_event_signal), pointer, nopass :: event_signal => null()
        procedure(riffle_backend_event_poll), pointer, nopass :: event_poll => null()
        procedure(riffle_backend_event_wait), pointer, nopass :: event_wait => null()
        procedure(riffle_backend_event_destroy), pointer, nopass :: event_destroy => null()
    end type

    type :: riffle_elementwise_api
        procedure(riffle_elementwise_api_create), pointer, nopass :: create => null()
    end type

    type :: riffle_exchange_api
        procedure(riffle_exchange_api_pack_create), pointer, nopass :: pack_create => null()
        procedure(riffle_exchange_api_unpack_create), pointer, nopass :: unpack_create => null()
        procedure(riffle_exchange_api_download_create), pointer, nopass :: download_create => null()
        procedure(riffle_exchange_api_upload_create), pointer, nopass :: upload_create => null()
    end type

    type :: riffle_graph_api
        procedure(riffle_graph_api_create), pointer, nopass :: create => null()
    end type

    type :: riffle_krylov_api
        procedure(riffle_krylov_api_sparse_create), pointer, nopass :: sparse_create => null()
        procedure(riffle_krylov_api_sparse_destroy), pointer, nopass :: sparse_destroy => null()
        procedure(riffle_krylov_api_product_create), pointer, nopass :: product_create => null()
        procedure(riffle_krylov_api_axnpby_create), pointer, nopass :: axnpby_create => null()
    end type

    type :: riffle_lists_api
        procedure(riffle_lists_api_scan_create), pointer, nopass :: scan_create => null()
        procedure(riffle_lists_api_builder_create), pointer, nopass :: builder_create => null()
        procedure(riffle_lists_api_builder_bind), pointer, nopass :: builder_bind => null()
        procedure(riffle_lists_api_builder_run), pointer, nopass :: builder_run => null()
        procedure(riffle_lists_api_builder_destroy), pointer, nopass :: builder_destroy => null()
    end type

    type :: riffle_opencl_api
        procedure(riffle_opencl_api_program_create), pointer, nopass :: program_create => null()
        procedure(riffle_opencl_api_program_kernel_name), pointer, nopass :: program_kernel_name => null()
        procedure(riffle_opencl_api_program_destroy), pointer, nopass :: program_destroy => null()
        procedure(riffle_opencl_api_launch_create), pointer, nopass :: launch_create => null()
        procedure(riffle_opencl_api_native_context), pointer, nopass :: native_context => null()
        procedure(riffle_opencl_api_native_device), pointer, nopass :: native_device => null()
        procedure(riffle_opencl_api_native_queue), pointer, nopass :: native_queue => null()
        procedure(riffle_opencl_api_native_buffer), pointer, nopass :: native_buffer => null()
        procedure(riffle_opencl_api_native_event), pointer, nopass :: native_event => null()
        procedure(riffle_opencl_api_event_import), pointer, nopass :: event_import => null()
        procedure(riffle_opencl_api_context_adopt), pointer, nopass :: context_adopt => null()
        procedure(riffle_opencl_api_matrix_adopt), pointer, nopass :: matrix_adopt => null()
        procedure(riffle_opencl_api_gl_buffer), pointer, nopass :: gl_buffer => null()
        procedure(riffle_opencl_api_image_formats), pointer, nopass :: image_formats => null()
    end type

    type :: riffle_profile_api
        procedure(riffle_profile_api_totals_visit), pointer, nopass :: totals_visit => null()
        procedure(riffle_profile_api_runs_visit), pointer, nopass :: runs_visit => null()
        procedure(riffle_profile_api_reset), pointer, nopass :: reset => null()
    end type

    type :: riffle_random_api
        procedure(riffle_random_api_create), pointer, nopass :: create => null()
        procedure(riffle_random_api_counter), pointer, nopass :: counter => null()
    end type

    type :: riffle_rebind_api
        procedure(riffle_rebind_api_swap), pointer, nopass :: swap => null()
    end type

    type :: riffle_reduce_api
        procedure(riffle_reduce_api_create), pointer, nopass :: create => null()
        procedure(riffle_reduce_api_read), pointer, nopass :: read => null()
    end type

    type :: riffle_warnings_api
        procedure(riffle_warnings_api_take), pointer, nopass :: take => null()
    end type

    ! Fills in an extension's table, and says whether the backend has it.
    interface riffle_extension
        module procedure riffle_find_elementwise
        module procedure riffle_find_exchange
        module procedure riffle_find_graph
        module procedure riffle_find_krylov
        module procedure riffle_find_lists
        module procedure riffle_find_opencl
        module procedure riffle_find_profile
        module procedure riffle_find_random
        module procedure riffle_find_rebind
        module procedure riffle_find_reduce
        module procedure riffle_find_warnings
    end interface

    type :: kept_text
        character(len=:, kind=c_char), pointer :: text => null()
    end type
    type(kept_text), allocatable, save :: kept(:)

contains

    ! A C string for a descriptor, which lasts as long as the program. Equal texts share one.
    ! Only one thread at a time may call this.
    type(c_ptr) function riffle_c_string(text)
        character(len=*), intent(in) :: text
        type(kept_text) :: new
        integer :: i
        if (.not. allocated(kept)) allocate (kept(0))
        do i = 1, size(kept)
            if (kept(i)%text == text//c_null_char) exit
        end do
        if (i > size(kept)) then
            allocate (new%text, source=text//c_null_char)
            kept = [kept, new]
        end if
        riffle_c_string = c_loc(kept(i)%text)
    end function

    ! A copy of a C string, such as context_error gives. NULL gives an empty one.
    function riffle_string(string) result(text)
        type(c_ptr), intent(in) :: string
        character(len=:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        integer :: length
        text = ''
        if (.not. c_associated(string)) return
        call c_f_pointer(string, letters, [huge(length)])
        length = 0
        do while (letters(length + 1) /= c_null_char)
            length = length + 1
        end do
        text = transfer(letters(:length), repeat(' ', length))
    end function

    ! A table as words, of which the first is its size. Slots that it lacks are null.
    function slots_of(table, count) result(slots)
        type(c_ptr), intent(in) :: table
        integer, intent(in) :: count
        type(c_funptr) :: slots(count)
        type(c_funptr), pointer :: words(:)
        integer(c_size_t), pointer :: bytes
        call c_f_pointer(table, bytes)
        call c_f_pointer(table, words, [min(count, int(bytes/c_sizeof(bytes)))])
        slots = c_null_funptr
        slots(:size(words)) = words
    end function

    ! riffle_backend_load, for Fortran's strings and table.
    integer(c_int) function riffle_load(name, api, message)
        character(len=*), intent(in) :: name
        type(riffle_backend), intent(out) :: api
        character(len=:), allocatable, intent(out) :: message
        character(len=1024, kind=c_char) :: reason
        type(c_ptr) :: table
        type(c_funptr) :: slots(36)
        reason = c_null_char
        riffle_load = riffle_backend_load(name//c_null_char, table, reason, len(reason, c_size_t))
        message = reason(:index(reason, c_null_char) - 1)
        if (riffle_load /= RIFFLE_OK) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(4), api%extension)
        call c_f_procpointer(slots(5), api%devices_visit)
        call c_f_procpointer(slots(6), api%context_create)
        call c_f_procpointer(slots(7), api%context_destroy)
        call c_f_procpointer(slots(8), api%context_error)
        call c_f_procpointer(slots(9), api%context_device)
        call c_f_procpointer(slots(10), api%context_finish)
        call c_f_procpointer(slots(11), api%matrix_create)
        call c_f_procpointer(slots(12), api%matrix_slice)
        call c_f_procpointer(slots(13), api%matrix_info)
        call c_f_procpointer(slots(14), api%matrix_upload)
        call c_f_procpointer(slots(15), api%matrix_download)
        call c_f_procpointer(slots(16), api%matrix_destroy)
        call c_f_procpointer(slots(17), api%view_create)
        call c_f_procpointer(slots(18), api%view_destroy)
        call c_f_procpointer(slots(19), api%faces_create)
        call c_f_procpointer(slots(20), api%faces_destroy)
        call c_f_procpointer(slots(21), api%pointwise_create)
        call c_f_procpointer(slots(22), api%element_create)
        call c_f_procpointer(slots(23), api%product_create)
        call c_f_procpointer(slots(24), api%axnpby_create)
        call c_f_procpointer(slots(25), api%copy_create)
        call c_f_procpointer(slots(26), api%ordered_create)
        call c_f_procpointer(slots(27), api%unordered_create)
        call c_f_procpointer(slots(28), api%kernel_bind)
        call c_f_procpointer(slots(29), api%kernel_run)
        call c_f_procpointer(slots(30), api%kernel_info)
        call c_f_procpointer(slots(31), api%kernel_destroy)
        call c_f_procpointer(slots(32), api%event_create)
        call c_f_procpointer(slots(33), api%event_signal)
        call c_f_procpointer(slots(34), api%event_poll)
        call c_f_procpointer(slots(35), api%event_wait)
        call c_f_procpointer(slots(36), api%event_destroy)
    end function

    logical function riffle_find_elementwise(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_elementwise_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(2)
        table = backend%extension(RIFFLE_ELEMENTWISE_EXTENSION, RIFFLE_ELEMENTWISE_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%create)
    end function

    logical function riffle_find_exchange(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_exchange_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(5)
        table = backend%extension(RIFFLE_EXCHANGE_EXTENSION, RIFFLE_EXCHANGE_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%pack_create)
        call c_f_procpointer(slots(3), api%unpack_create)
        call c_f_procpointer(slots(4), api%download_create)
        call c_f_procpointer(slots(5), api%upload_create)
    end function

    logical function riffle_find_graph(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_graph_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(2)
        table = backend%extension(RIFFLE_GRAPH_EXTENSION, RIFFLE_GRAPH_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%create)
    end function

    logical function riffle_find_krylov(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_krylov_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(5)
        table = backend%extension(RIFFLE_KRYLOV_EXTENSION, RIFFLE_KRYLOV_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%sparse_create)
        call c_f_procpointer(slots(3), api%sparse_destroy)
        call c_f_procpointer(slots(4), api%product_create)
        call c_f_procpointer(slots(5), api%axnpby_create)
    end function

    logical function riffle_find_lists(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_lists_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(6)
        table = backend%extension(RIFFLE_LISTS_EXTENSION, RIFFLE_LISTS_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%scan_create)
        call c_f_procpointer(slots(3), api%builder_create)
        call c_f_procpointer(slots(4), api%builder_bind)
        call c_f_procpointer(slots(5), api%builder_run)
        call c_f_procpointer(slots(6), api%builder_destroy)
    end function

    logical function riffle_find_opencl(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_opencl_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(15)
        table = backend%extension(RIFFLE_OPENCL_EXTENSION, RIFFLE_OPENCL_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%program_create)
        call c_f_procpointer(slots(3), api%program_kernel_name)
        call c_f_procpointer(slots(4), api%program_destroy)
        call c_f_procpointer(slots(5), api%launch_create)
        call c_f_procpointer(slots(6), api%native_context)
        call c_f_procpointer(slots(7), api%native_device)
        call c_f_procpointer(slots(8), api%native_queue)
        call c_f_procpointer(slots(9), api%native_buffer)
        call c_f_procpointer(slots(10), api%native_event)
        call c_f_procpointer(slots(11), api%event_import)
        call c_f_procpointer(slots(12), api%context_adopt)
        call c_f_procpointer(slots(13), api%matrix_adopt)
        call c_f_procpointer(slots(14), api%gl_buffer)
        call c_f_procpointer(slots(15), api%image_formats)
    end function

    logical function riffle_find_profile(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_profile_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(4)
        table = backend%extension(RIFFLE_PROFILE_EXTENSION, RIFFLE_PROFILE_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%totals_visit)
        call c_f_procpointer(slots(3), api%runs_visit)
        call c_f_procpointer(slots(4), api%reset)
    end function

    logical function riffle_find_random(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_random_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(3)
        table = backend%extension(RIFFLE_RANDOM_EXTENSION, RIFFLE_RANDOM_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%create)
        call c_f_procpointer(slots(3), api%counter)
    end function

    logical function riffle_find_rebind(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_rebind_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(2)
        table = backend%extension(RIFFLE_REBIND_EXTENSION, RIFFLE_REBIND_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%swap)
    end function

    logical function riffle_find_reduce(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_reduce_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(3)
        table = backend%extension(RIFFLE_REDUCE_EXTENSION, RIFFLE_REDUCE_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%create)
        call c_f_procpointer(slots(3), api%read)
    end function

    logical function riffle_find_warnings(backend, api) result(found)
        type(riffle_backend), intent(in) :: backend
        type(riffle_warnings_api), intent(out) :: api
        type(c_ptr) :: table
        type(c_funptr) :: slots(2)
        table = backend%extension(RIFFLE_WARNINGS_EXTENSION, RIFFLE_WARNINGS_REVISION)
        found = c_associated(table)
        if (.not. found) return
        slots = slots_of(table, size(slots))
        call c_f_procpointer(slots(2), api%take)
    end function
end module

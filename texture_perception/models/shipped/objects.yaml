# Kinds of object by material. A file for the parameter `vocabulary` has the same format.
#
# Each phrase completes `this is a photo of a {}.`, so it has no leading article. The phrase that
# matches best is reported as the object's `kind`. A phrase appears under one key only.
#
# A packaged product has the material of its container. Where a shape comes in several materials,
# the phrase names the material. The phrases of `unknown` count against every material.

ceramic: [
  # Kitchens and dining rooms
  ceramic mug, coffee mug, white porcelain mug, printed ceramic mug, stoneware mug, ceramic cup,
  porcelain teacup, espresso cup, ceramic beer stein, ceramic egg cup, ceramic bowl, porcelain bowl,
  glazed cereal bowl, ceramic soup bowl, patterned rice bowl, stoneware mixing bowl,
  earthenware bowl, ramekin, ceramic baking dish, ceramic casserole dish, ceramic pet bowl,
  gravy boat, ceramic sugar bowl, ceramic jug, ceramic milk pitcher, ceramic teapot, clay teapot,
  ceramic jar, ceramic cookie jar, ceramic canister, stoneware crock, ceramic bottle,
  clay cooking pot, ceramic plate, white dinner plate, patterned china plate, porcelain saucer,
  ceramic serving platter, ceramic tray, stack of ceramic plates, porcelain soup spoon,
  ceramic butter dish, ceramic salt shaker, ceramic coaster, tagine, ceramic coffee dripper,
  # Homes and gardens
  ceramic vase, porcelain vase, terracotta flower pot, glazed ceramic planter, clay urn,
  terracotta jug, ceramic toothbrush holder, ceramic soap dispenser, terracotta saucer,
  porcelain figurine, ceramic animal ornament, terracotta statue, ceramic piggy bank,
  ceramic ashtray, ceramic soap dish, ceramic candle holder, ceramic lamp base, porcelain toilet,
  porcelain washbasin, urinal, piece of glazed pottery,
  # Workshops and laboratories
  ceramic tile, glazed wall tile, porcelain floor tile, terracotta tile, clay roof tile,
  clay drain pipe, porcelain insulator, porcelain crucible, porcelain mortar and pestle,
  porcelain evaporating dish, porcelain Buchner funnel,
  # Waste
  broken ceramic plate, broken ceramic mug, pottery shard, porcelain shard, broken ceramic tile,
  broken terracotta pot,
]

fabric: [
  # Clothing
  cotton t-shirt, folded t-shirt, button-up shirt, flannel shirt, polo shirt, silk blouse,
  knitted wool sweater, cardigan, hoodie, fleece jacket, denim jacket, nylon rain jacket,
  puffer jacket, wool coat, suit jacket, pair of denim jeans, pair of trousers, pair of shorts,
  pair of leggings, skirt, dress on a hanger, pair of pyjamas, bathrobe, pair of underpants, bra,
  swimsuit, baby bodysuit, cloth bib, sock, rolled pair of socks, wool sock, wool scarf, silk scarf,
  necktie, bandana, baseball cap, knitted beanie, bucket hat, felt hat, knitted glove, wool mitten,
  canvas sneaker, mesh running shoe, fabric slipper, hair scrunchie, pile of laundry,
  stack of folded clothes,
  # Homes
  terry bath towel, folded towel, rolled towel, cotton hand towel, checked tea towel, washcloth,
  dishcloth, microfibre cloth, linen napkin, cotton handkerchief, tablecloth, woven placemat,
  oven mitt, cloth apron, pillow, cushion, bed sheet, duvet, quilt, wool blanket, fleece blanket,
  mattress, curtain, rug, rolled carpet, bath mat, doormat, upholstered sofa, upholstered armchair,
  fabric office chair, velvet footstool, bean bag chair, fabric lampshade, pet bed, mop head,
  cotton ball, cotton pad, ball of wool yarn, spool of thread, satin ribbon, lace doily,
  roll of fabric, piece of woven cloth, piece of felt, piece of denim, cloth flag,
  # Toys, bags and outdoor equipment
  teddy bear, plush toy, stuffed animal, rag doll, crocheted toy, tennis ball, nylon backpack,
  canvas tote bag, duffel bag, fabric suitcase, fabric pencil case, drawstring cloth bag,
  fabric laptop sleeve, fabric storage box, umbrella, tent, sleeping bag, lanyard, shoelace,
  # Warehouses, workshops and laboratories
  burlap sack, coil of rope, nylon rope, ball of twine, nylon webbing strap, cotton work glove,
  high-visibility vest, pair of overalls, lab coat, canvas tool bag, moving blanket, gauze bandage,
  cloth face mask, disposable surgical mask,
  # Waste
  dirty rag, torn piece of cloth, crumpled shirt on the ground, discarded sock, scrap of carpet,
  frayed piece of rope, bale of textile waste,
  cloth lying in the grass, lost glove on the ground,
]

foam: [
  # Packaging
  white styrofoam block, expanded polystyrene block, styrofoam sheet, styrofoam ball, styrofoam cup,
  styrofoam bowl, styrofoam takeaway box, styrofoam clamshell, styrofoam cooler box,
  styrofoam fish box, foam noodle cup, styrofoam plate, styrofoam meat tray, foam egg carton,
  moulded styrofoam packaging, styrofoam corner protector, foam packing peanut,
  pile of packing peanuts, polyethylene foam sheet, roll of packing foam, black foam case insert,
  foam fruit net, egg-crate foam pad,
  # Homes, toys and sport
  kitchen sponge, yellow and green scouring sponge, dish sponge, cellulose sponge, bath sponge,
  car wash sponge, melamine sponge, makeup sponge, sponge ball, foam stress ball, foam toy brick,
  foam dice, block of upholstery foam, piece of memory foam, foam yoga block, natural sea sponge,
  scouring pad, foam roller, foam pool noodle, foam kickboard, foam puzzle mat, foam camping mat,
  foam kneeling pad, foam dart, foam letter, foam earplug, sheet of craft foam, floral foam block,
  styrofoam mannequin head,
  # Workshops and laboratories
  rigid foam insulation board, extruded polystyrene board, foam pipe insulation,
  acoustic foam panel, lump of expanding foam, sanding sponge, foam paint roller,
  foam sealing strip, styrofoam tube rack,
  # Waste
  broken piece of styrofoam, dirty chunk of polystyrene foam,
  small styrofoam fragment on the ground, crushed styrofoam cup, torn styrofoam food container,
  weathered styrofoam float, torn piece of yellow foam, dirty used sponge,
  piece of styrofoam lying in the grass, slab of styrofoam on the ground,
  styrofoam cup lying on the ground, foam tray lying on the ground,
  beaded polystyrene foam fragment, piece of packing foam on the ground,
]

foliage: [
  # Indoors
  potted plant, leafy houseplant, succulent, cactus, aloe plant, fern, monstera plant, snake plant,
  spider plant, orchid, bonsai tree, basil plant, seedling, bouquet of flowers, rose, tulip,
  sunflower, daisy, lily, geranium, bunch of dried flowers, leafy wreath,
  # Outdoors
  green leaf, cluster of leaves, leafy branch, leafy tree, palm frond, pine branch, conifer, bush,
  hedge, flowering shrub, ivy vine, tuft of grass, clump of moss, patch of clover, weed, dandelion,
  nettle, thistle, lavender plant, wildflower, clump of reeds, lily pad, maize plant, tomato plant,
  grapevine, wheat plant, flower petal,
  # Waste
  dry brown leaf, yellow autumn leaf, pile of dead leaves, heap of grass clippings,
  pile of garden trimmings, wilted flower, bale of hay, bundle of straw, clump of seaweed,
]

food: [
  # Fruit
  apple, red apple, green apple, pear, orange fruit, mandarin, lemon, lime, grapefruit, banana,
  peach, nectarine, plum, apricot, mango, papaya, kiwi fruit, avocado, pomegranate, persimmon, fig,
  guava, passion fruit, dragon fruit, lychee, watermelon, cantaloupe, strawberry, cherry,
  date fruit, pineapple, coconut, bunch of bananas, bunch of grapes, raspberry, blackberry,
  handful of blueberries, slice of watermelon, slice of orange, halved apple, heap of fresh fruit,
  handful of raisins,
  # Vegetables, nuts and grains
  tomato, cherry tomato, potato, sweet potato, onion, red onion, garlic bulb, carrot, parsnip,
  radish, beetroot, turnip, cucumber, zucchini, eggplant, cabbage, butternut squash, corn cob,
  bell pepper, chilli pepper, pumpkin, head of lettuce, head of broccoli, cauliflower, celery stalk,
  leek, spring onion, bunch of asparagus, bunch of spinach, bok choy, artichoke, green bean,
  pea pod, okra pod, ginger root, mushroom, olive, pickle, walnut, peanut, almond, chestnut,
  heap of rice, heap of dried beans, heap of coffee beans, heap of dry pasta,
  heap of breakfast cereal,
  # Bakery and confectionery
  loaf of bread, slice of bread, bread roll, baguette, bagel, croissant, doughnut, muffin, cupcake,
  slice of cake, piece of toast, flatbread, tortilla, pretzel, pancake, waffle, cookie, cracker,
  brownie, pie, pastry, macaron, piece of chocolate, gummy sweet, marshmallow, lollipop, sugar cube,
  ice cream cone, lump of dough,
  # Meat, dairy and meals
  egg, block of cheese, block of butter, block of tofu, raw steak, raw chicken breast,
  salmon fillet, sausage, meatball, fried egg, slice of cheese, slice of ham, strip of bacon,
  roast chicken, chicken drumstick, chicken nugget, raw whole fish, prawn, sandwich, hamburger,
  hot dog, slice of pizza, burrito, taco, dumpling, piece of sushi, spring roll,
  portion of french fries, potato chip, heap of popcorn, portion of salad, portion of noodles,
  portion of curry,
  # Waste
  banana peel, orange peel, apple core, eggshell, bread crust, chicken bone, rotten fruit,
  mouldy piece of bread, watermelon rind, pile of vegetable peelings, pile of food scraps,
  heap of coffee grounds,
  fruit peel on the ground, piece of bread on the ground, overripe banana, bruised apple,
]

glass: [
  # Bottles and jars
  glass bottle, clear glass bottle, green glass bottle, brown glass bottle, blue glass bottle,
  wine bottle, glass beer bottle, champagne bottle, whisky bottle, vodka bottle, glass soda bottle,
  glass milk bottle, glass juice bottle, glass water bottle, swing-top glass bottle,
  glass olive oil bottle, glass sauce bottle, glass jar, empty glass jar, mason jar, glass jam jar,
  glass honey jar, glass pickle jar, glass jar of pasta sauce, glass jar of instant coffee,
  glass baby food jar, glass spice jar, glass canister, clip-top glass jar, glass perfume bottle,
  nail polish bottle, glass cosmetic jar, candle in a glass jar,
  # Kitchens and dining rooms
  drinking glass, glass tumbler, glass of water, pint glass, glass beer mug, glass cup,
  glass teacup, shot glass, cut crystal glass, glass bowl, glass mixing bowl, glass baking dish,
  glass food container, glass measuring jug, glass pitcher, glass carafe, glass decanter,
  glass teapot, glass coffee pot, wine glass, champagne flute, cocktail glass, brandy glass,
  glass plate, glass tray, glass pan lid, glass salt shaker, glass cake stand, French press,
  # Homes
  glass vase, coloured glass vase, glass candle holder, glass fish bowl, glass marble,
  glass paperweight, glass sphere, glass prism, glass ashtray, glass figurine, glass bauble,
  glass bead, snow globe, hourglass, light bulb, fluorescent tube, glass lampshade, mirror,
  window pane, glass door, glass tabletop, sheet of glass, frosted glass panel, stained glass panel,
  glass block, glass aquarium, glass display box, windscreen,
  # Laboratories
  glass beaker, glass Erlenmeyer flask, round-bottom glass flask, glass volumetric flask,
  glass graduated cylinder, glass test tube, glass vial, glass ampoule, glass reagent bottle,
  amber glass medicine bottle, glass dropper bottle, glass petri dish, glass funnel, glass pipette,
  glass burette, glass condenser, glass stirring rod, microscope slide, watch glass, glass lens,
  glass bell jar,
  # Waste
  shard of clear glass, shard of green glass, shard of brown glass, broken glass bottle,
  broken glass jar, pile of shattered glass, piece of sea glass, dirty glass bottle,
  beer bottle lying on the ground, pile of glass bottles,
  glass bottle lying on the ground, glass bottle lying in the grass, discarded brown glass bottle,
  discarded green glass bottle, discarded clear glass bottle, muddy glass bottle,
  glass jar lying on the ground, glass fragment on the ground, empty liquor bottle,
  drinking glass seen from above,
]

leather: [
  # Footwear and clothing
  leather shoe, black leather dress shoe, brown leather boot, leather work boot, cowboy boot,
  leather loafer, leather sandal, leather high-heeled shoe, leather sneaker, suede shoe, suede boot,
  moccasin, leather jacket, suede jacket, leather skirt, leather glove, leather hat, leather belt,
  leather watch strap, leather bracelet,
  # Bags and accessories
  leather wallet, leather purse, leather card holder, leather handbag, leather shoulder bag,
  leather satchel, leather briefcase, leather backpack, leather suitcase, leather pouch,
  leather phone case, leather glasses case, leather key fob, leather-bound journal,
  leather dog collar,
  # Furniture, sport and workshops
  leather sofa, leather armchair, leather office chair, leather car seat, leather ottoman,
  leather cushion, leather saddle, baseball glove, boxing glove, baseball, cricket ball,
  leather football, leather tool belt, leather welding glove, leather apron, leather knife sheath,
  tanned leather hide,
  # Waste
  scrap of leather, worn-out leather shoe, cracked leather strap,
]

metal: [
  # Cans and tins
  drink can, aluminium soda can, cola can, beer can, energy drink can, sparkling water can,
  slim drink can, iced coffee can, opened drink can, food tin, tin can with a paper label,
  can of soup, can of beans, can of tomatoes, can of tuna, can of sweetcorn, can of fruit,
  can of luncheon meat, can of condensed milk, can of pet food, sardine tin, empty tin can,
  metal coffee can, baby formula tin, olive oil tin, biscuit tin, tea tin, mint tin,
  shoe polish tin, metal canister, metal paint can, aerosol can, spray paint can,
  deodorant spray can, shaving foam can, air freshener can, lubricant spray can, butane cartridge,
  # Kitchens
  stainless steel cup, stainless steel mug, enamelled metal mug, speckled enamel camping mug,
  stainless steel bowl, enamelled metal bowl, metal pet bowl, saucepan,
  stockpot, metal cooking pot, metal jug, metal kettle, metal teapot, stainless steel water bottle,
  painted aluminium bottle, thermos flask, stainless steel travel mug, cocktail shaker, hip flask,
  metal lunch box, metal loaf tin, metal cake tin, enamelled metal plate, stainless steel plate,
  frying pan, cast iron skillet, enamelled cast iron pot, wok, copper pan, pressure cooker,
  moka pot, metal pan lid, baking tray, metal serving tray, muffin tin, metal colander, wire sieve,
  cheese grater, metal fork, metal spoon, teaspoon, table knife, kitchen knife, meat cleaver,
  metal ladle, metal spatula, wire whisk, pair of metal tongs, can opener, bottle opener, corkscrew,
  garlic press, metal peeler, cookie cutter, metal straw, steel wool scourer,
  roll of aluminium foil, foil food tray, wire dish rack, stainless steel sink, chrome tap,
  stainless steel toaster, microwave oven, refrigerator with door handles, oven,
  # Homes and offices
  key, bunch of keys, coin, padlock, metal door handle, brass doorknob, hinge, paper clip,
  binder clip, safety pin, drawing pin, pair of scissors, pair of tweezers, nail clipper,
  metal stapler, metal ruler, steel wristwatch, gold ring, silver necklace, metal belt buckle,
  medal, metal trophy, bronze statue, brass candlestick, brass bell, metal vase, metal desk lamp,
  metal flashlight, aluminium laptop, wire coat hanger, wire basket, metal pedal bin, metal chair,
  filing cabinet, metal locker, radiator, front-loading washing machine, die-cast toy car, trumpet,
  harmonica,
  dumbbell, kettlebell, bicycle, AA battery, nine-volt battery, coin cell battery,
  lithium battery cell,
  # Workshops
  wrench, adjustable wrench, socket wrench, pipe wrench, hex key, hammer, pair of pliers,
  pair of wire cutters, steel chisel, metal file, hand saw, hacksaw, circular saw blade, drill bit,
  steel screwdriver bit, C-clamp, bench vice, anvil, crowbar, axe, shovel, trowel, steel caliper,
  pocket knife, razor blade, screw, bolt, hex nut, steel washer, nail, rivet, pile of screws,
  coil spring, steel gear, ball bearing, sprocket, pulley, steel chain, steel hook, carabiner,
  metal bracket, hose clamp, steel pipe, copper pipe, brass pipe fitting, brass valve,
  coil of copper wire, steel cable, steel rebar, steel beam, aluminium extrusion,
  piece of sheet metal, machined metal part, cast iron part, painted steel part, heat sink,
  electric motor, brake disc, alloy wheel rim, hard disk drive, metal toolbox, steel block,
  aluminium block, steel rod, brass rod, steel ball, metal ingot, calibration weight,
  # Warehouses, laboratories and streets
  steel drum, metal jerrycan, beer keg, gas cylinder, fire extinguisher, galvanised bucket,
  metal watering can, metal box, aluminium case, steel shelving rack, roll cage, shopping trolley,
  pallet jack, aluminium ladder, painted metal cabinet, steel dumpster, metal railing, metal pole,
  road sign, fire hydrant, manhole cover, corrugated metal sheet, pair of steel forceps, scalpel,
  steel lab spatula, retort stand, Bunsen burner, steel instrument tray,
  # Waste
  crushed drink can, flattened aluminium can, dented beer can, drink can lying on the ground,
  rusty tin can, crushed food tin, rusty aerosol can, tin can lid, metal jar lid,
  metal crown bottle cap, aluminium screw cap, can pull tab, crumpled piece of aluminium foil,
  ball of foil, torn foil lid, crushed foil tray, aluminium coffee capsule, squeezed aluminium tube,
  piece of scrap metal, rusty piece of iron, tangle of metal wire, pile of metal shavings,
  bale of crushed cans,
  beer bottle cap, printed crown cap, crown cap on the ground, upturned crown cap,
  rusty bottle cap, twist-off jar lid, squashed soda can on the road,
  drink can lying in the grass, faded drink can, scrap of foil on the ground,
  metal fragment on the ground, bottom of a tin can, top of a drink can,
]

paper: [
  # Packaged products
  paperboard box, printed cardboard product box, cereal box, cracker box, cookie box, pasta box,
  tea box, sugar box, cake mix box, gelatin dessert box, chocolate box, snack bar box,
  frozen food box, toothpaste box, medicine box, cosmetics box, soap box, laundry powder box,
  toy box packaging, board game box, crayon box, matchbox, cigarette pack, cardboard gift box,
  cardboard crisp tube, cardboard canister, tissue box, patterned box of facial tissues,
  cube-shaped tissue box, glossy tissue box, glossy cardboard box, plain coloured product box,
  laminated paperboard carton, upside-down product box, product box on a shelf, retail box,
  box of disposable gloves, drink carton, milk carton, juice carton, small juice box,
  gable-top carton, aseptic soup carton, paper cup, disposable paper coffee cup,
  printed paper soda cup, paper bowl, paper ice cream tub, paper noodle cup, popcorn tub,
  paper takeaway box, cardboard burger box, brown paper bag, paper shopping bag, paper gift bag,
  paper bag of flour, paper bag of sugar, fast food paper bag, paper plate, paper straw,
  cardboard egg carton, moulded pulp tray, cardboard cup carrier, cardboard cup sleeve,
  paper food tray, french fry carton, paper cupcake case, paper coffee filter, tea bag,
  paper sugar sachet, sheet of baking paper,
  # Tissues
  toilet paper roll, paper towel roll, paper tissue, white paper napkin, folded paper napkin,
  stack of paper napkins, embossed paper towel, sheet of tissue paper,
  # Homes and offices
  book, hardcover book, paperback book, textbook, children's picture book, stack of books, notebook,
  spiral notebook, notepad, magazine, catalogue, comic book, pad of sticky notes,
  ream of printer paper, deck of playing cards, open book, newspaper, sheet of paper,
  printed page of text, page of a book,
  printed document, handwritten note, envelope, manila folder, cardboard ring binder, leaflet,
  paper poster, paper map, paper calendar, postcard, greeting card, business card, playing card,
  paper ticket, receipt, banknote, paper label, paper price tag, origami figure, paper lantern,
  roll of wrapping paper, gift wrapped in paper, cardboard jigsaw piece,
  # Warehouses, workshops and laboratories
  cardboard box, brown shipping box, taped cardboard parcel, open cardboard box,
  white cardboard box, cardboard mailer box, cardboard fruit box, cardboard archive box, shoe box,
  pizza box, stack of cardboard boxes, sheet of corrugated cardboard, cardboard tube,
  cardboard divider, padded paper mailer, roll of kraft paper, paper cement sack,
  roll of masking tape, roll of paper labels, sheet of sandpaper, disc of filter paper,
  # Waste
  crumpled ball of paper, torn scrap of paper, crumpled paper tissue, dirty used napkin,
  crumpled receipt, crumpled newspaper, wet piece of paper on the ground, pile of shredded paper,
  crumpled paper bag, greasy paper wrapper, crushed paper cup, paper cup lying on the ground,
  crushed drink carton, flattened juice box, flattened cardboard box, crushed cardboard box,
  torn piece of cardboard, soggy piece of cardboard, torn paperboard package,
  crushed cigarette pack, empty toilet roll tube, bale of cardboard, pile of waste paper,
  paper scrap lying in the grass, used tissue on the ground, cardboard box lying on the ground,
  drink carton lying on the ground, empty paperboard food package, cigarette pack on the ground,
  discarded egg carton, paper bag lying on the ground, paper cup with a plastic lid,
  side of a printed carton,
]

plastic: [
  # Bottles
  plastic bottle, clear plastic bottle, plastic water bottle, empty clear PET bottle,
  ribbed plastic water bottle, plastic soda bottle, green plastic bottle, brown plastic bottle,
  plastic juice bottle, plastic iced tea bottle, plastic sports drink bottle,
  plastic cooking oil bottle, plastic milk jug, white plastic milk bottle,
  plastic yogurt drink bottle, mustard squeeze bottle, ketchup squeeze bottle,
  plastic mayonnaise bottle, plastic honey bottle, plastic syrup bottle, shampoo bottle,
  shower gel bottle, lotion bottle, plastic mouthwash bottle, dish soap bottle,
  laundry detergent bottle, bleach bottle, plastic cleaner bottle, plastic spray bottle,
  plastic soap pump bottle, hand sanitiser bottle, plastic pill bottle,
  white plastic vitamin bottle, plastic glue bottle, motor oil bottle,
  reusable plastic sports bottle, plastic baby bottle, water cooler jug, plastic jerrycan,
  # Clear containers
  clear plastic container, clear plastic canister, clear plastic storage canister with a lid,
  clear plastic jar, clear plastic jar with a screw lid, clear plastic food container,
  translucent plastic container, clear plastic box, clear plastic storage bin,
  clear plastic cereal dispenser, clear plastic pitcher, clear acrylic tumbler, clear acrylic box,
  clear plastic bowl, clear plastic cylinder, plastic measuring jug, clear plastic cup,
  clear plastic cup with a dome lid, clear plastic tub, clear plastic deli container,
  clear plastic clamshell, plastic fruit punnet, clear plastic salad box, clear plastic egg box,
  plastic sauce cup, clear plastic tray, clear plastic lid, clear plastic blister packaging,
  clear plastic wine glass, clear acrylic sheet, acrylic sign holder, clear plastic organiser,
  clear plastic ornament, CD case,
  # Other packaging
  disposable plastic cup, red plastic party cup, white plastic cup, yogurt pot, margarine tub,
  plastic ice cream tub, plastic takeaway container, black plastic food tray, plastic coffee pod,
  plastic jar, plastic peanut butter jar, plastic coffee canister, protein powder tub,
  plastic cosmetic jar, plastic wipes canister, plastic chewing gum pot, toothpaste tube,
  plastic cosmetic tube, deodorant stick, plastic bag, plastic shopping bag, clear plastic bag,
  zip-lock bag, black garbage bag, plastic mailer bag, bag of potato chips, plastic snack bag,
  plastic bag of sweets, plastic bag of pasta, plastic bag of rice, plastic bread bag,
  frozen food bag, instant noodle packet, plastic biscuit packet, plastic coffee bag,
  stand-up plastic pouch, drink pouch, pet food bag, pack of wet wipes, plastic pack of tissues,
  item wrapped in clear plastic, plastic air pillow, woven polypropylene sack, wrapped candy bar,
  plastic sauce sachet, pill blister pack, sheet of bubble wrap, roll of cling film,
  plastic mesh produce bag, shrink-wrapped pack of bottles,
  # Kitchens and homes
  plastic cup, plastic mug, plastic sippy cup, toy stacking cup, plastic bowl, plastic mixing bowl,
  plastic jug, plastic lunch box, plastic food storage box, plastic box, plastic bucket,
  plastic basin, plastic flower pot, plastic watering can, plastic waste bin, plastic plate,
  plastic tray, plastic spoon, plastic fork, plastic knife, plastic spatula, plastic ladle,
  plastic colander, plastic funnel, plastic cutting board, ice cube tray, plastic electric kettle,
  coffee maker, blender, plastic laundry basket, plastic coat hanger, plastic clothes peg, dustpan,
  plastic scrubbing brush, plastic broom, toothbrush, plastic comb, hairbrush, plastic hair clip,
  disposable razor, lipstick, lip balm tube, hair dryer, clothes iron, vacuum cleaner, plastic fan,
  plastic chair, plastic stool, hard-shell suitcase, pair of plastic sunglasses, disposable lighter,
  plastic alarm clock, plastic button, artificial plastic plant,
  # Offices and electronics
  ballpoint pen, clear plastic pen, marker pen, whiteboard marker, permanent marker,
  highlighter pen, mechanical pencil, glue stick, correction tape dispenser, tape dispenser,
  plastic ruler, plastic stapler, plastic pencil sharpener, pair of plastic-handled scissors,
  plastic folder, plastic card, calculator, computer mouse, computer keyboard, computer monitor,
  black plastic laptop, printer, ink cartridge, remote control, game controller, desk telephone,
  mobile phone, plastic phone case, pair of headphones, earbud case, webcam, digital camera,
  plastic speaker, wifi router, USB stick, power adapter, power bank, power strip, electrical plug,
  wall socket, light switch, USB cable, compact disc, cassette tape, smoke detector,
  # Toys and sport
  plastic toy, lego brick, lego model, plastic toy car, plastic toy airplane, plastic toy robot,
  plastic toy animal, plastic dinosaur, action figure, plastic doll, baby rattle, water pistol,
  Rubik's cube, plastic dice, plastic ball, table tennis ball, golf ball, billiard ball, frisbee,
  beach ball, bicycle helmet, plastic toy fruit, plastic replica apple, plastic replica banana,
  plastic replica lemon, plastic replica orange, plastic replica pear, plastic replica peach,
  plastic replica strawberry, plastic toy vegetable, plastic egg,
  # Warehouses and workshops
  plastic crate, plastic tote bin, plastic parts bin, plastic pallet, blue plastic drum,
  wheelie bin, plastic shopping basket, plastic toolbox, traffic cone, hard hat,
  pair of safety goggles, cordless power drill, electric sander, hot glue gun,
  plastic-handled screwdriver, plastic utility knife, plastic spring clamp, tape measure,
  multimeter, barcode scanner, plastic flashlight, power tool battery pack, car battery,
  roll of packing tape, roll of electrical tape, roll of stretch wrap, plastic strapping band,
  nylon cable tie, PVC pipe, PVC pipe fitting, corrugated plastic conduit, plastic gear,
  moulded plastic part, 3D-printed part, spool of filament, plastic chain, plastic tarpaulin,
  sealant cartridge, printed circuit board,
  # Laboratories
  plastic beaker, plastic graduated cylinder, plastic centrifuge tube, plastic test tube,
  plastic specimen cup, clear plastic lab container, clear plastic cell culture flask,
  plastic Erlenmeyer flask, square clear plastic media bottle, plastic reagent bottle,
  plastic wash bottle, pipette tip box, plastic petri dish, microcentrifuge tube,
  clear plastic well plate, plastic cuvette, plastic syringe, plastic dropper pipette, micropipette,
  plastic test tube rack, plastic weighing boat, clear plastic tubing, IV bag,
  # Waste
  crushed plastic bottle, flattened clear PET bottle, dirty plastic bottle,
  plastic bottle lying on the ground, crushed plastic jug, plastic bottle cap,
  plastic bottle cap on the ground, plastic bottle label, plastic lid, plastic coffee cup lid,
  plastic straw, plastic stirrer, crushed plastic cup, cracked plastic tub,
  crushed clear plastic container, candy wrapper, torn snack wrapper,
  shiny metallised plastic wrapper, empty crisp packet, crumpled plastic bag,
  plastic bag caught in the grass, torn piece of plastic film, crumpled piece of clear plastic film,
  cellophane wrapper, scrap of black plastic sheeting, broken piece of hard plastic,
  weathered plastic fragment, shard of clear plastic, six-pack ring, cigarette butt,
  disposable vape, tangle of fishing line, pile of plastic bottles, bale of plastic waste,
  plastic bottle lying in the grass, plastic fork on the ground, plastic spoon on the ground,
  plastic lid on the ground, plastic tub lying on the ground, plastic cup lying on the ground,
  plastic wrapper on the ground, faded piece of plastic litter,
]

rubber: [
  # Homes, offices and toys
  pencil eraser, rubber bouncy ball, hockey puck, rubber door stop, rubber band, rubber duck,
  rubber ball, racquetball, basketball, rubber dog toy, squeaky rubber toy, latex balloon,
  rubber boot, rubber flip-flop, rubber clog, rubber shoe sole, rubber washing-up glove,
  rubber hot water bottle, rubber plunger, rubber sink plug, rubber mat, rubber resistance band,
  rubber swim fin, silicone swim cap, silicone spatula, silicone baking mould, silicone baking mat,
  silicone phone case, silicone wristband, silicone teat, collapsible silicone cup, silicone bowl,
  silicone pop-it toy,
  # Workshops and laboratories
  rubber stopper, rubber block, car tyre, truck tyre, bicycle tyre, inner tube, rubber wheel,
  rubber hose, garden hose, rubber O-ring, rubber gasket, rubber grommet, rubber bushing,
  rubber seal strip, rubber drive belt, rubber bellows, rubber suction cup, rubber mallet,
  rubber wheel chock, sheet of black rubber, rubber car mat, wiper blade, latex glove,
  blue nitrile glove, rubber pipette bulb, silicone tubing,
  # Waste
  worn discarded tyre, pile of old tyres, shred of tyre tread, scrap of rubber, burst balloon,
  discarded rubber glove,
]

stone: [
  # Natural stone
  rock, pebble, smooth river stone, boulder, cobblestone, piece of granite, piece of limestone,
  piece of sandstone, piece of slate, piece of flint, basalt rock, quartz crystal, mineral specimen,
  polished gemstone, fossil in rock, pumice stone, geode, lump of coal, pile of stones,
  pile of crushed rock, rock face,
  # Building sites
  brick, red clay brick, firebrick, concrete brick, concrete paver, paving stone, concrete slab,
  kerbstone, granite block, marble slab, marble tile, sandstone block, slate tile, perforated brick,
  concrete block, cinder block, aerated concrete block, stack of bricks, brick wall, dry stone wall,
  concrete pipe, concrete barrier, concrete bollard, concrete pillar, stone step,
  # Homes, gardens and workshops
  whetstone, stone coaster, marble cutting board, granite countertop, marble tabletop,
  granite mortar and pestle, stone bowl, marble vase, marble statue, stone carving,
  concrete planter, stone bench, gravestone, stick of chalk,
  # Waste
  broken brick, chunk of concrete, lump of mortar, chunk of asphalt, pile of rubble,
  broken paving slab,
]

water: [
  # Indoors
  stream of tap water, splash of water, water droplet, water spill, spray of water,
  pool of soapy water, bath of water, pool of boiling water,
  # Outdoors
  puddle, water surface, rippling water surface, body of murky water, pond, lake surface, river,
  stream, canal, sea wave, waterfall, fountain jet, swimming pool,
]

wood: [
  # Kitchens
  wooden cutting board, bamboo cutting board, wooden rolling pin, wooden coaster, wooden bowl,
  wooden cup, wooden box, wooden jewellery box, wooden cigar box, wooden canister, wooden bread box,
  wooden vase, wooden drawer, plywood box, wooden plate, wooden tray, wooden spoon, wooden fork,
  wooden spatula, pair of wooden chopsticks, wooden pepper mill, wooden knife block, wooden mortar,
  bamboo steamer, bamboo skewer, bamboo mat, toothpick, wine cork, cork coaster,
  # Homes and offices
  wooden table, wooden desk, wooden chair, wooden stool, wooden bench, wooden shelf, wooden cabinet,
  wooden wardrobe, wooden chest of drawers, wooden bed frame, wooden door, wooden picture frame,
  wooden coat hanger, wooden clothes peg, wooden comb, wooden brush, bamboo toothbrush,
  wooden pencil, coloured pencil, wooden ruler, cork board, wicker basket, rattan chair,
  wood carving, wooden bead, wooden walking stick, wooden birdhouse, matchstick,
  # Toys, music and sport
  wooden toy block, painted wooden block, wooden cube, wooden ball, jenga block, wooden toy,
  wooden toy train, wooden puzzle, wooden chess piece, wooden chessboard, wooden nesting doll,
  acoustic guitar, violin, drumstick, wooden baseball bat,
  # Warehouses and workshops
  block of wood, wooden plank, timber beam, sheet of plywood, piece of chipboard, MDF board,
  OSB board, wooden dowel, wooden wedge, wooden pallet, wooden crate, wooden barrel,
  wooden cable reel, wooden ladder, wooden workbench, wooden mallet, wooden tool handle,
  stack of lumber, bamboo pole,
  # Outdoors and waste
  log, piece of firewood, wood offcut, tree trunk, tree stump, bare tree branch, twig,
  piece of bark, piece of driftwood, pine cone, wooden fence, wooden post, splintered board,
  broken pallet, ice lolly stick, wooden coffee stirrer, pile of wood shavings, pile of sawdust,
]

unknown: [
  # People
  person, man, woman, child, baby, teenager, elderly person, group of people, crowd, pedestrian,
  person standing in a room, person sitting at a desk, person walking away, person seen from above,
  person lying down, warehouse worker, factory worker, shopper, scientist, cook, cyclist,
  silhouette of a person, portrait, selfie,
  # Faces, hair and skin
  human face, man's face, woman's face, child's face, smiling face, bearded face, face with glasses,
  face in profile, face in dim light, close-up of a face, human eye, nose, mouth, ear, forehead,
  chin, neck, human head, back of a head, bald head, head of dark hair, head of blond hair,
  head of grey hair, head of curly hair, ponytail, beard, patch of human skin, patch of dark skin,
  patch of pale skin, patch of wrinkled skin, tattoo on skin,
  # Hands and limbs
  human hand, empty open hand, palm of a hand, back of a hand, fist, pair of hands, reaching hand,
  pointing hand, waving hand, dark-skinned hand, hand resting on a table, finger, thumb, fingertip,
  fingernail, wrist, human arm, bare forearm, elbow, bare shoulder, bare torso, bare leg, knee,
  bare foot, toe,
  # Animals
  live animal, dog, puppy, cat, kitten, sleeping pet, rabbit, hamster, live mouse, rat, squirrel,
  fox, deer, hedgehog, horse, cow, sheep, goat, pig, monkey, bear, bird, pigeon, seagull, crow,
  parrot, live hen, live duck, swimming fish, frog, lizard, snake, turtle, snail, worm, insect,
  spider, butterfly, bee, cockroach, patch of animal fur, paw,
  # Walls and ceilings
  bare wall, plain white wall, plain grey wall, beige painted wall, blue painted wall,
  green painted wall, yellow painted wall, smooth plastered wall, textured painted wall,
  wall with a shadow, wall in dim light, corner of a room, white ceiling, office ceiling,
  ceiling with lights, warehouse ceiling,
  # Rooms
  empty room, living room, bedroom, kitchen interior, bathroom interior, dining room,
  office interior, meeting room, classroom, corridor, stairwell, lobby, garage interior, basement,
  warehouse interior, factory hall, workshop interior, laboratory interior, supermarket aisle,
  restaurant interior, hospital ward, cluttered room,
  # Streets, sky and scenery
  city street, residential street, road with traffic, car park, railway station, building facade,
  house, city skyline, construction site, playground, landscape, mountain range,
  distant countryside, distant coastline, horizon, street at night, aerial view, blue sky,
  overcast sky, cloud, sunset, night sky, sun, fog bank, cloud of smoke, flame,
  # Images with no usable content
  blurry image, motion-blurred image, completely out-of-focus image, blurred background, dark image,
  completely black image, underexposed image, overexposed image, blank white image,
  blank grey image, solid colour, colour gradient, field of random noise, grainy dark frame,
  pixelated image, corrupted video frame, test pattern, abstract pattern, lens flare, bright light,
  shadow, covered camera lens, smudged camera lens,
]
